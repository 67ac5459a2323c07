"""The library's one door. Each method imports what it needs, so that a query loads little."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from engram_py.cache import access
from engram_py.cache.index import EVERYTHING, Filter, Index
from engram_py.git.repository import Repository, discover, plain_folder
from engram_py.model.entry import Entry
from engram_py.model.finding import ERROR, Finding
from engram_py.store.config import Config, load_config

if TYPE_CHECKING:
    from engram_py.cache.report import SyncReport
    from engram_py.importers.report import ImportReport
    from engram_py.install.diagnosis import Diagnosis
    from engram_py.install.git_hooks import HookReport
    from engram_py.install.initialize import InitReport
    from engram_py.recall.guard.judgement import Judgement
    from engram_py.recall.resume.briefing import Briefing
    from engram_py.record.recorder import Recorded, Recorder
    from engram_py.record.renumbering import Renumbered

T = TypeVar("T")
Entries = builtins.list[Entry]
StrPath = str | os.PathLike[str]


class Project:
    """The memories of one worktree. Every read first catches up with the files."""

    def __init__(self, repository: Repository, start: str | None = None) -> None:
        self.repository = repository
        self._start = start or repository.root
        # Faults in the store that the last read worked around.
        self.warnings: builtins.list[Finding] = []

    @classmethod
    def open(cls, path: StrPath = ".") -> Project:
        """The project that holds `path`."""
        return cls(discover(path), os.path.realpath(path))

    @classmethod
    def plain(cls, path: StrPath = ".") -> Project:
        """A folder that git does not track."""
        return cls(plain_folder(path))

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing stays open between calls."""

    @property
    def config(self) -> Config:
        return load_config(self.repository)

    def _read(self, ask: Callable[[Index], T]) -> T:
        def ask_and_warn(index: Index) -> T:
            faults = [f for f in index.findings() if f.severity == ERROR and f.code != "conflict"]
            self.warnings = [*self.config.findings, *faults]
            return ask(index)

        return access.read(self.repository, ask_and_warn)

    def _from_root(self, path: str) -> str:
        """A path as typed: from where we started if it exists there, else from the root."""
        here = os.path.join(self._start, path)
        inside = self.repository.relative(here if os.path.lexists(here) else path)
        return path if inside is None else inside

    def _filter(self, index: Index, filters: dict[str, Any]) -> Filter:
        from engram_py.recall.search import make_filter

        if filters.get("file"):
            filters = filters | {"file": self._from_root(filters["file"])}
        return make_filter(index, **filters)

    # Recall

    def sync(self, *, rebuild: bool = False) -> SyncReport:
        from engram_py.cache.report import SyncReport

        if rebuild:
            access.discard(access.cache_path(self.repository))
        report = access.read(self.repository, SyncReport.of)
        return report._replace(problems=[*self.config.findings, *report.problems])

    def search(self, query: str, *, limit: int = 10, **filters: Any) -> Entries:
        """Best first. Filters: `topic`, `kind`, `status`, `file`, `include_hidden`."""
        from engram_py.recall.search import search

        return self._read(lambda index: search(index, query, self._filter(index, filters), limit))

    def list(self, *, limit: int | None = None, **filters: Any) -> Entries:
        """Newest first, with the filters of `search`."""
        return self._read(lambda index: index.entries(self._filter(index, filters), limit))

    def recent(self, *, limit: int = 10, **filters: Any) -> Entries:
        return self.list(limit=limit, **filters)

    def show(self, ref: str | int) -> Entry:
        from engram_py.recall.refs import find_one

        return self._read(lambda index: find_one(index, ref))

    def guard(self, text: str = "", *, files: Sequence[str] = ()) -> Judgement:
        from engram_py.recall.guard.engine import judge

        return self._read(lambda index: judge(index, text, [self._from_root(f) for f in files]))

    def resume(
        self,
        *,
        task: str = "",
        budget: int | None = None,
        fast: bool = False,
        stale_days: int | None = None,
    ) -> Briefing:
        """`budget` is in tokens. `str()` of the result is the text for an agent."""
        from engram_py.git.state import work_state
        from engram_py.recall.resume.briefing import DEFAULT_BUDGET
        from engram_py.recall.resume.compose import Request, local_briefing

        config = self.config
        request = Request(
            task,
            DEFAULT_BUDGET if budget is None else budget,
            fast,
            config.stale_days if stale_days is None else stale_days,
        )
        work = work_state(self.repository)
        notes = [str(finding) for finding in config.findings[:1]]
        return self._read(
            lambda index: local_briefing(index, self.repository, work, request, notes)
        )

    # Record

    @property
    def _recorder(self) -> Recorder:
        from engram_py.record.recorder import Recorder

        return Recorder(self.repository, self._start)

    def new(self, title: str, **fields: Any) -> Recorded:
        """Takes `body` and the fields of docs/file-format.md; other memories by any REF."""
        return self._recorder.new({"title": title, **fields})

    def check_draft(self, title: str, **fields: Any) -> None:
        """Raise what `new` would raise for these fields, and write nothing."""
        self._recorder.check({"title": title, **fields})

    def renumber(self, file: str, *, refs: Sequence[str] = ()) -> Renumbered:
        from engram_py.record.renumbering import renumber

        return renumber(self.repository, self._start, file, refs)

    def import_path(
        self,
        path: StrPath,
        *,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> ImportReport:
        from engram_py.importers.run import import_path

        existing = [entry.memory for entry in self._read(lambda index: index.entries(EVERYTHING))]
        source = os.path.normpath(os.path.join(self._start, path))
        return import_path(self.repository, source, existing, dry_run=dry_run, progress=progress)

    # Set up

    def init(self, *, hooks: bool = True) -> InitReport:
        from engram_py.install.initialize import initialize

        return initialize(self.repository, hooks=hooks)

    def install_hooks(self) -> HookReport:
        from engram_py.install.git_hooks import install_hooks

        return install_hooks(self.repository)

    def uninstall_hooks(self) -> HookReport:
        from engram_py.install.git_hooks import uninstall_hooks

        return uninstall_hooks(self.repository)

    def doctor(self) -> Diagnosis:
        from engram_py.install.doctor import diagnose

        return diagnose(self.repository)
