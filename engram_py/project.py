"""The library's one door. Each method imports what it needs, so that a query loads little."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from engram_py.cache import access
from engram_py.git.repository import Repository, current_branch, discover, plain_folder
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding, WarnedList
from engram_py.recall.reader import Reader
from engram_py.store.config import Config, load_config

if TYPE_CHECKING:
    from engram_py.actions.action import Action
    from engram_py.cache.report import StoreStatus, SyncReport
    from engram_py.guard.backtest.results import Backtest, ShowProgress
    from engram_py.guard.judgement import Judgement, Match
    from engram_py.importers.draft import ImportReport
    from engram_py.install.diagnosis import Diagnosis
    from engram_py.install.git_hooks import HookReport
    from engram_py.install.initialize import InitReport
    from engram_py.install.setup import SetupReport
    from engram_py.learn.accepting import Accepted
    from engram_py.learn.draft import Draft
    from engram_py.learn.run import Learnable, Learned
    from engram_py.learn.teaching import Brief, Request
    from engram_py.learn.waiting import DraftContext
    from engram_py.recall.history import Event
    from engram_py.recall.resume.briefing import Briefing
    from engram_py.recall.semantic.settings import Settings
    from engram_py.record.capture import Captured
    from engram_py.record.changes import Changed
    from engram_py.record.editing import Editable
    from engram_py.record.fetching import Fetched
    from engram_py.record.recorded import Recorded
    from engram_py.record.recorder import Recorder
    from engram_py.record.renumbering import Renumbered
    from engram_py.review.baseline import Baseline, Violation
    from engram_py.review.comparison import Comparison
    from engram_py.review.diff import Diff
    from engram_py.review.fixing import Fixed
    from engram_py.review.overview import Overview
    from engram_py.review.report import Report
    from engram_py.usage.log import Usage
    from engram_py.usage.report import Stats

    Events = WarnedList[Event]

Entries = WarnedList[Entry]
StrPath = str | os.PathLike[str]
Refs = str | int | Sequence[str | int]


class Project:
    """The memories of one worktree. Every read first catches up with the files."""

    def __init__(self, repository: Repository, start: str | None = None) -> None:
        self.repository = repository
        # The folder from which the caller's paths are read.
        self.start = start or repository.root
        # How long to wait for a locked cache before answering without it.
        self.patience = access.PATIENCE_SECONDS
        # Told how many memories have been embedded, and of how many.
        self.on_embedding: Callable[[int, int], None] | None = None

    @classmethod
    def open(cls, path: StrPath = ".") -> Project:
        """The project that holds `path`."""
        return cls(discover(path), os.path.realpath(path))

    @classmethod
    def plain(cls, path: StrPath = ".") -> Project:
        """A folder that git does not track."""
        return cls(plain_folder(path))

    @classmethod
    def named(cls, name: str, *, create: bool = False) -> Project:
        """A store in the user's data folder: its own repository, committed on every write."""
        from engram_py.store.named import open_named

        return cls(open_named(name, create=create))

    @staticmethod
    def names() -> builtins.list[str]:
        from engram_py.store.named import project_names

        return project_names()

    def worktree(self, path: StrPath) -> Project:
        """Another worktree of this clone, by its path or by the branch that it has out."""
        from engram_py.git.worktrees import find_worktree

        return Project(find_worktree(self.repository, os.fspath(path)))

    @property
    def branch(self) -> str | None:
        return current_branch(self.repository)

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing stays open between calls."""

    @property
    def config(self) -> Config:
        return load_config(self.repository)

    def lapses(self) -> builtins.list[Finding]:
        """Why memory is not in force here, such as a store that git ignores; usually nothing."""
        from engram_py.install.lapses import find_lapses

        return find_lapses(self.repository)

    def _reader(self) -> Reader:
        return Reader(self.repository, self.start, self.patience)

    # Recall

    def sync(self, *, rebuild: bool = False, embed: bool = True) -> SyncReport:
        from engram_py.recall import lookups

        reader = self._reader()
        return lookups.sync(reader, self.on_embedding, rebuild=rebuild, embed=embed)

    def status(self) -> StoreStatus:
        from engram_py.cache.report import StoreStatus

        reader = self._reader()
        path, enabled = access.cache_path(self.repository), reader.config.has_embedder
        status = reader.read(lambda index: StoreStatus.of(index, path, embedder_enabled=enabled))
        return reader.warned(status)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        revision: str | None = None,
        all_branches: bool = False,
        **filters: Any,
    ) -> Entries:
        """Best first. Filters: `topic`, `kind`, `status`, `outcome`, `file`, `since`, `until`,
        `older_than`, `author`, `agent`, `include_hidden`.
        """
        from engram_py.recall import lookups

        return lookups.search(
            self._reader(),
            query,
            limit,
            filters,
            revision=revision,
            all_branches=all_branches,
            on_embedding=self.on_embedding,
        )

    def list(
        self, *, limit: int | None = None, revision: str | None = None, **filters: Any
    ) -> Entries:
        """Newest first, with the filters of `search`."""
        from engram_py.recall import lookups

        return lookups.newest(self._reader(), limit, filters, revision)

    def recent(self, *, limit: int = 10, **filters: Any) -> Entries:
        return self.list(limit=limit, **filters)

    def short_ids(self, *, revision: str | None = None) -> dict[int, str]:
        """For each id, its shortest end that serves as a REF."""
        from engram_py.recall.refs import short_ids

        return self._reader().read(short_ids, revision)

    def show(self, ref: str | int, *, revision: str | None = None) -> Entry:
        from engram_py.recall import lookups

        return lookups.show(self._reader(), ref, revision)

    def guard(
        self,
        text: str = "",
        *,
        command: str = "",
        edit: str | None = None,
        removed: str = "",
        files: Sequence[str] = (),
        confidence: int | None = None,
    ) -> Judgement:
        """Judge a sentence, a shell command, or lines added to and `removed` from `files`.

        Nothing is run.
        """
        from engram_py.guard import judging

        reader = self._reader()
        action = judging.described_action(reader, text, command, edit, removed, files)
        judgement = judging.guard(reader, action, confidence)
        return judgement._replace(warnings=[*map(str, self.lapses()), *judgement.warnings])

    def judge(
        self,
        action: Action,
        *,
        warn_of_handoff: bool = False,
        has_run: Callable[[str], bool] | None = None,
    ) -> Judgement:
        """A handoff's distance costs a call to git, which a hook cannot spare."""
        from engram_py.guard import judging

        return judging.judge(
            self._reader(), action, warn_of_handoff=warn_of_handoff, has_run=has_run
        )

    def related(self, text: str) -> WarnedList[Match]:
        """The memories that a prompt strongly calls up, best first."""
        from engram_py.guard import judging

        return judging.related(self._reader(), text)

    def notes(self, paths: Sequence[str]) -> Entries:
        """What is known about these files, named from the root. The most specific first."""
        from engram_py.guard import judging

        return judging.notes(self._reader(), paths)

    def explain_failure(self, command: str, output: str) -> WarnedList[Match]:
        """The memories that know the error which a failed command printed, best first."""
        from engram_py.guard import judging

        return judging.explain_failure(self._reader(), command, output)

    def broken_by(
        self, baseline: Baseline, has_run: Callable[[str], bool]
    ) -> builtins.list[Violation]:
        """The rules on files that an agent's work since the baseline breaks."""
        from engram_py.recall.checks import checked
        from engram_py.review.broken_rules import rules_on_files
        from engram_py.review.result import violations

        rules = checked(self.repository, self._reader().read(rules_on_files))
        in_force = [entry for entry in rules if not entry.is_softened]
        return violations(self.repository, in_force, baseline, has_run) if in_force else []

    def resume(
        self,
        *,
        task: str = "",
        budget: int | None = None,
        fast: bool = False,
        stale_days: int | None = None,
        file: str = "",
        host: str = "",
    ) -> Briefing:
        """`budget` is in tokens. `str()` of the result is the text for an agent.

        What concerns `file`, or else the folder in which the project was opened, comes first.
        Rules that `host` loads by itself are left out; with none, the likeliest host's.
        """
        from engram_py import briefing

        return briefing.resume(
            self._reader(),
            task=task,
            budget=budget,
            fast=fast,
            stale_days=stale_days,
            file=file,
            host=host,
        )

    def write_briefing(self, path: StrPath, *, budget: int | None = None) -> Briefing:
        """Save a briefing with nothing local in it. `validate` reports when it is out of date."""
        from engram_py import briefing

        return briefing.write_briefing(self._reader(), os.fspath(path), budget)

    def why(self, subject: str | int) -> Events:
        """A REF's lineage, or what is known about a path. Oldest first."""
        from engram_py.recall import lookups

        return lookups.why(self._reader(), str(subject))

    def log(self, *, limit: int | None = None) -> Events:
        from engram_py.recall.history import log

        return self._reader().read_list(lambda index: log(index, limit))

    def changes_to(
        self, memory_id: int, *, revision: str | None = None, personal: bool = False
    ) -> Events:
        from engram_py.recall.history import changes_to

        return self._reader().read_list(
            lambda index: changes_to(index, memory_id, personal), revision
        )

    # Record. `commit` commits the new files, and no others.

    def _recorder(self, commit: bool = False, agent: str = "") -> Recorder:
        from engram_py.record.recorder import Recorder

        return Recorder(self.repository, self.start, commit=commit, agent=agent)

    def new(self, title: str, *, commit: bool = False, **fields: Any) -> Recorded:
        """Takes `body`, `private`, `personal` and a file's fields; other memories by any REF."""
        return self._recorder(commit).new({"title": title, **fields})

    def check_draft(self, title: str, **fields: Any) -> None:
        """Raise what `new` would raise for these fields, and write nothing."""
        self._recorder().check({"title": title, **fields})

    def verify(
        self, subject: str, outcome: str, *, commit: bool = False, **fields: Any
    ) -> Recorded:
        """It supersedes earlier checks of the same subject."""
        return self.new(subject, kind="verification", outcome=outcome, commit=commit, **fields)

    def handoff(
        self,
        next_action: str,
        *,
        focus: str = "",
        actions: Sequence[str] = (),
        commit: bool = False,
        **fields: Any,
    ) -> Recorded:
        from engram_py.record.handoff import hand_off

        return hand_off(self._recorder(commit), next_action, focus, actions, fields)

    def capture(self, items: Sequence[Mapping[str, Any]], *, commit: bool = False) -> Captured:
        """Each item holds what `new` takes. All are written, or none."""
        from engram_py.record.capture import capture

        return capture(self._recorder(commit), items)

    def learn(
        self, paths: Sequence[StrPath] = (), *, reverts: bool = False, sessions: bool = False
    ) -> Learned:
        """Draft reverts and lost memories. Files and sessions are for an agent to read."""
        from engram_py.learn.run import Learned, learn

        if (paths or sessions) and not reverts:
            return Learned([], [])
        return learn(self.repository, with_lost=not reverts)

    def learnable(self) -> Learnable:
        """How many rules files and reverts there are to learn from. Nothing is drafted."""
        from engram_py.learn.run import learnable

        return learnable(self.repository)

    def brief(self, request: Request, *, part_bytes: int | None = None) -> Brief:
        """The work for an agent, in parts."""
        from engram_py.learn import teaching

        return teaching.brief(self.repository, self.start, request, part_bytes)

    def answer(self, answer: str | Sequence[Mapping[str, Any]]) -> Learned:
        """Verify an agent's answer to the brief, and draft what holds."""
        from engram_py.learn import teaching

        return teaching.take_answer(self.repository, answer)

    def learn_with(
        self, command: str, request: Request, seconds: float, progress: Callable[[str], None]
    ) -> Learned:
        """Have a host, or any command, answer the brief."""
        from engram_py.learn import teaching

        return teaching.ask(self.repository, self.start, request, command, seconds, progress)

    def inbox(self, names: Sequence[str] | None = None) -> builtins.list[Draft]:
        """The drafts that wait in this clone: those with these ids, or all."""
        from engram_py.learn import waiting

        return waiting.waiting(self.repository, names)

    def draft_contexts(self, drafts: Sequence[Draft]) -> WarnedList[DraftContext]:
        """For each draft, the nearest memories and the frozen ones that it contradicts."""
        from engram_py.learn import waiting

        return waiting.contexts(self._reader(), drafts)

    def reword_draft(self, name: str, **fields: Any) -> Draft:
        """Each field that is given replaces the draft's."""
        from engram_py.learn.accepting import reword

        return reword(Project(self.repository)._recorder(), self.inbox([name])[0], fields)

    def accept_drafts(self, names: Sequence[str] | None, *, commit: bool = False) -> Accepted:
        """None stands for the whole inbox."""
        from engram_py.learn.accepting import accept

        # A draft's paths are from the root, wherever it is accepted.
        return accept(Project(self.repository)._recorder(commit), self.inbox(names))

    def dismiss_drafts(self, names: Sequence[str] | None) -> builtins.list[Draft]:
        """They are never drafted again. None stands for the whole inbox."""
        from engram_py.learn import waiting

        return waiting.dismiss(self.repository, names)

    def import_path(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
        topics: Sequence[str] = (),
    ) -> ImportReport:
        """`path` may be another git repository, or its URL; `topics` then choose among its own."""
        from engram_py.importers import transfer

        if not format and transfer.names_a_repository(self._reader(), os.fspath(path)):
            return transfer.import_shared(self._reader(), os.fspath(path), topics, dry_run=dry_run)
        if topics:
            hint = "Give the URL or the top folder of one that has committed memories."
            raise EngramError("topics go only with another git repository", hint=hint)
        return transfer.import_path(
            self._reader(), os.fspath(path), format=format, dry_run=dry_run, progress=progress
        )

    def update_imports(self, *, dry_run: bool = False) -> ImportReport:
        """Bring the copies from other repositories level with them."""
        from engram_py.importers import transfer

        return transfer.import_shared(self._reader(), None, (), dry_run=dry_run)

    def importable(self) -> WarnedList[tuple[str, str]]:
        """Stores of other systems here that nothing has come from: each name and path."""
        from engram_py.importers import transfer

        return transfer.importable(self._reader())

    def export(self) -> WarnedList[dict[str, Any]]:
        """Every shared file, oldest first."""
        from engram_py.importers import transfer

        return transfer.export(self._reader())

    def import_from(
        self, revision: str, refs: Sequence[str] = (), *, dry_run: bool = False
    ) -> Fetched:
        """Copy memories from another branch, with their changes; all, if none is named."""
        from engram_py.git.objects import reading
        from engram_py.record.fetching import fetch

        with reading(self.repository) as objects:
            return fetch(self._recorder(), objects, revision, refs, dry_run)

    # Change. Overriding a frozen memory needs `unfreeze`. Given a list of REFs, each of these
    # changes all of them or none, and returns a list.

    def mark(
        self,
        ref: Refs,
        status: str = "",
        *,
        reason: str = "",
        evidence: Sequence[str] = (),
        expires: str | None = None,
        unfreeze: bool = False,
        commit: bool = False,
        agent: str = "",
    ) -> Any:
        """Without a status, `evidence` or `expires` re-confirms the memory."""
        from engram_py.record.marking import Marking, mark

        marking = Marking(status, reason, unfreeze, evidence, expires or "")
        return _for_each(ref, lambda refs: mark(self._recorder(commit, agent), refs, marking))

    def freeze(self, ref: str | int, *, reason: str = "", commit: bool = False) -> Changed:
        frozen: Changed = self.mark(ref, "frozen", reason=reason, commit=commit)
        return frozen

    def resolve(
        self,
        ref: Refs,
        how: str,
        *,
        reason: str,
        unfreeze: bool = False,
        commit: bool = False,
        agent: str = "",
    ) -> Any:
        """`how` is accept, reject, close or keep-both."""
        from engram_py.record.marking import resolve

        recorder = self._recorder(commit, agent)
        return _for_each(ref, lambda refs: resolve(recorder, refs, how, reason, unfreeze))

    def open_for_edit(self, ref: str | int, *, unfreeze: bool = False) -> Editable:
        from engram_py.record.editing import open_for_edit

        return open_for_edit(self._recorder(), ref, unfreeze)

    def save_edit(self, opened: Editable, text: str) -> builtins.list[str]:
        """Returns warnings."""
        from engram_py.record.editing import save_edit

        return save_edit(self._recorder(), opened, text)

    def lacking_rules(self) -> Entries:
        """Memories that could use triggers and examples and have none, but for frozen ones."""
        from engram_py.record.advice import lacks_rules

        entries = self.list()
        entries[:] = filter(lacks_rules, entries)
        return entries

    def edit_rules(
        self,
        opened: Editable,
        *,
        triggers: Sequence[str] = (),
        paths: Sequence[str] = (),
        against: Sequence[str] = (),
        fine: Sequence[str] = (),
        drop: Sequence[str] = (),
        pin: bool | None = None,
        retry_when: Sequence[str] = (),
    ) -> builtins.list[str] | None:
        """Add triggers, examples and conditions, `drop` some, replace the paths, or set `pin`.

        Returns warnings; None if nothing changes.
        """
        from engram_py.record.editing import with_fields

        lists = {"triggers": triggers, "paths": paths, "against": against, "fine": fine}
        given: dict[str, object] = {**lists, "retry_when": retry_when}
        if pin is not None:
            given["pin"] = pin
        text = with_fields(self.repository, self.start, opened, given, drop)
        return None if text == opened.text else self.save_edit(opened, text)

    def forget(self, ref: Refs, *, unfreeze: bool = False, commit: bool = False) -> Any:
        from engram_py.record.forgetting import forget

        return _for_each(ref, lambda refs: forget(self._recorder(commit), refs, unfreeze))

    def renumber(self, file: str, *, refs: Sequence[str] = ()) -> Renumbered:
        from engram_py.record.committing import commit_renumbered
        from engram_py.record.renumbering import renumber

        move = renumber(self.repository, self.start, file, refs)
        return commit_renumbered(self._reader(), [move])[0]

    def renumber_duplicates(self) -> WarnedList[Renumbered]:
        """Repair every duplicate id, moving the side that is not yet on the default branch."""
        from engram_py.record.committing import commit_renumbered
        from engram_py.record.renumbering import renumber_duplicates

        return commit_renumbered(self._reader(), renumber_duplicates(self.repository))

    # Review

    def validate(self) -> Report:
        from engram_py.review.validate import validate

        reader = self._reader()
        report = reader.read(
            lambda index: validate(index, self.repository, reader.config), personal=False
        )
        return reader.warned(report)

    def check(
        self, *, base: str | None = None, worktree: bool = False, strict: bool = False
    ) -> Report:
        """The commits since `base`, or without one what is staged, against the rules.

        `worktree` takes in all uncommitted work. `strict` fails on any trigger, frozen or not.
        """
        from engram_py.git.objects import reading
        from engram_py.review.check import check
        from engram_py.review.span import span_to_check

        with reading(self.repository) as objects:
            return check(objects, span_to_check(objects, base, worktree=worktree), strict=strict)

    def as_in_pull_request(self, findings: Sequence[Finding], base: str) -> builtins.list[Finding]:
        """With the branch's own line numbers, if HEAD is its merge into `base`."""
        from engram_py.git.objects import reading
        from engram_py.review.check import on_the_branch

        with reading(self.repository) as objects:
            return on_the_branch(objects, findings, base)

    def check_for_pre_commit(
        self, files: Sequence[str], *, strict: bool = False
    ) -> tuple[str, Report]:
        """What the pre-commit tool is asking about, in words, and the findings."""
        from engram_py.git.objects import reading
        from engram_py.review.check import check_for_pre_commit

        with reading(self.repository) as objects:
            return check_for_pre_commit(objects, files, strict=strict)

    def backtest(
        self, *refs: str | int, commits: int = 100, progress: ShowProgress = lambda _, items: items
    ) -> WarnedList[Backtest]:
        """Try rules on their examples, the working tree and the last `commits` commits.

        Without `refs`, every memory in force that has triggers or examples.
        """
        from engram_py.guard.backtest.full import examples_tested, with_tree_and_history

        reader = self._reader()
        tests = reader.read(
            lambda index: examples_tested(index, self.repository, reader.config, refs, progress)
        )
        return reader.warned_list(with_tree_and_history(self.repository, tests, commits, progress))

    def diff(self, base: str | None = None, head: str | None = None) -> Diff:
        """Without a base, the default branch; without a head, the working tree."""
        from engram_py.git.objects import reading
        from engram_py.review.diff import diff
        from engram_py.review.span import branch_span

        with reading(self.repository) as objects:
            return diff(objects, branch_span(objects, base, head), base)

    def overview(self, base: str | None = None) -> Overview:
        """Every shared memory with its citations checked, and what this branch adds to `base`."""
        from engram_py.review.overview import completed, shared_store

        reader = self._reader()
        store = reader.read(lambda index: shared_store(index, self.repository), personal=False)
        return reader.warned(completed(self.repository, store, reader.config, base))

    def switch_notice(self, old_commit: str, new_commit: str) -> str | None:
        from engram_py.review.switch import switch_notice

        return switch_notice(self.repository, old_commit, new_commit)

    def audit(self) -> Report:
        from engram_py.review.audit import audit

        reader = self._reader()
        report = reader.read(
            lambda index: audit(index, self.repository, reader.config), personal=False
        )
        return reader.warned(report)

    def stats(self, *, days: int | None = None) -> Stats:
        """How often each memory was given to agents in this clone, and what that cost."""
        from engram_py.usage import log, report

        entries, enabled = self.list(include_hidden=True), log.is_on(self.config)
        stats = report.stats(log.records(self.repository), entries, days, enabled=enabled)
        return stats._replace(warnings=entries.warnings)

    def log_usage(self, usage: Usage) -> None:
        """For front ends, which alone know what reached an agent. No read calls it."""
        from engram_py.usage.log import is_on

        if is_on(self.config):
            usage.save(self.repository)

    def fix(self, *, dry_run: bool = False) -> Fixed:
        """Mend what `audit` finds and needs no judgement. Nothing is committed."""
        from engram_py.review.fixing import fix

        return fix(self._recorder(), dry_run=dry_run)

    def contradictions(self) -> WarnedList[Finding]:
        """Pairs of shared memories in which one's safe way fires the other's trigger."""
        from engram_py.guard.contradictions import in_store

        reader = self._reader()
        pairs = reader.read(
            lambda index: in_store(index, self.repository, shared_only=True), personal=False
        )
        return reader.warned_list(pair.finding() for pair in pairs)

    def contradictions_merged(self) -> WarnedList[Finding]:
        """Those that the last merge or rebase brought."""
        from engram_py.review.merging import contradictions_merged

        return self._reader().read_list(
            lambda index: contradictions_merged(index, self.repository), personal=False
        )

    def scan_secrets(self) -> Report:
        from engram_py.review.report import Report
        from engram_py.review.secret_scan import scan_store
        from engram_py.store.folder import Folder

        folder = Folder(self.repository)
        return Report.of(scan_store(folder, self.config.secrets_allow))

    def review(self, *, accept: bool = False) -> Comparison:
        from engram_py.review.comparison import accept_review, review

        reader = self._reader()
        found, snapshot = reader.read(lambda index: review(index, self.repository), personal=False)
        if accept:
            accept_review(self.repository, snapshot)
        return reader.warned(found)

    # Set up

    def init(self, *, hooks: bool = True) -> InitReport:
        from engram_py.install.initialize import initialize

        return initialize(self.repository, hooks=hooks)

    def install_hooks(self) -> HookReport:
        from engram_py.install.git_hooks import install_hooks

        return install_hooks(self.repository)

    def setup(
        self, hosts: Sequence[str] = (), *, dry_run: bool = False, remove: bool = False
    ) -> SetupReport:
        """Wire agent hosts to engram; those in use here, if none is named."""
        from engram_py.install.setup import set_up

        return set_up(self.repository, hosts, dry_run=dry_run, remove=remove)

    def trust(self, *, revoke: bool = False) -> Settings | None:
        """Agree to the configured embedder, until its settings change."""
        from engram_py.recall.semantic.settings import Settings, set_trust

        if not revoke and not self.config.has_embedder:
            raise EngramError(
                "no embedder is configured", hint="Add `embedder` to .agents/engram.yml."
            )
        settings = None if revoke else Settings.of(self.config)
        set_trust(self.repository, settings)
        return settings

    def uninstall_hooks(self) -> HookReport:
        from engram_py.install.git_hooks import uninstall_hooks

        return uninstall_hooks(self.repository)

    def doctor(self) -> Diagnosis:
        from engram_py.install.doctor import diagnose

        return diagnose(self.repository)


def _for_each(ref: Refs, change: Callable[[Sequence[str | int]], Sequence[object]]) -> Any:
    return change([ref])[0] if isinstance(ref, str | int) else change(ref)
