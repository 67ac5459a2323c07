"""Adding memories to the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from engram_py.cache import access
from engram_py.cache.index import Index
from engram_py.cache.schema import has_fts5
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry, Standing, status_on
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.model.ids import utc_today
from engram_py.model.memory import Memory
from engram_py.record.drafts import anchored, check_evidence, make_draft
from engram_py.record.provenance import provenance
from engram_py.record.similar import similar_to
from engram_py.store.config import load_config
from engram_py.store.writer import Writer, writing

T = TypeVar("T")


class Recorded(NamedTuple):
    entry: Entry
    similar: Sequence[Entry] = ()
    # Conflicts and parking that this memory is part of.
    disagreements: Sequence[Finding] = ()
    committed: bool = False

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def file_path(self) -> str:
        return self.entry.file_path

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "file_path": self.file_path,
            "similar": [entry.summary() for entry in self.similar],
            "status": self.entry.status,
            "committed": self.committed,
            "warnings": [found.brief for found in self.disagreements],
        }


class Recorder:
    """`start` is the folder from which the user typed paths."""

    def __init__(self, repository: Repository, start: str) -> None:
        self.repository = repository
        self.start = start
        self.config = load_config(repository)

    def read(self, ask: Callable[[Index], T]) -> T:
        return access.read(self.repository, ask)

    def new(self, given: Mapping[str, Any]) -> Recorded:
        draft, similar = self.check(given)
        [recorded] = self.save(lambda writer: self.numbered(writer, [draft]))
        return recorded._replace(similar=similar)

    def check(self, given: Mapping[str, Any]) -> tuple[Memory, list[Entry]]:
        def look(index: Index) -> tuple[Memory, list[Entry]]:
            draft = make_draft(index, given)
            return draft, similar_to(index, draft)

        # The files are the truth, so a broken SQLite must not lose a note.
        draft, similar = self.read(look) if has_fts5() else (make_draft(None, given), [])
        return self.completed(draft), similar

    def completed(self, draft: Memory) -> Memory:
        if draft.private and not self.repository.is_git:
            raise EngramError(
                "private memories are kept in the git directory, and this folder has none",
                hint="Leave out --private, or run `git init`.",
            )
        check_evidence(self.config, draft)
        return anchored(self.repository, self.start, draft)

    def numbered(self, writer: Writer, drafts: Sequence[Memory]) -> list[Memory]:
        origin: dict[str, Any] = provenance(self.repository)
        return [
            draft._replace(id=id_, **{k: getattr(draft, k) or v for k, v in origin.items()})
            for draft, id_ in zip(drafts, writer.issue_ids(len(drafts)), strict=True)
        ]

    def save(self, make: Callable[[Writer], Sequence[Memory]]) -> list[Recorded]:
        """Write what `make` returns. It runs under the lock, so what it read still holds."""
        with writing(self.repository) as writer:
            written = writer.add(make(writer))
        return self._as_recorded(written)

    def _as_recorded(self, written: list[Memory]) -> list[Recorded]:
        entries = {}
        for memory in written:
            standing = Standing(memory.status or "active")
            entries[memory.id] = Entry(memory, standing, status_on(utc_today(), memory, standing))
        findings: list[Finding] = []
        if any(memory.links for memory in written):
            with suppress(EngramError):
                now, findings = self.read(lambda index: (index.with_ids(entries), index.findings()))
                entries |= {entry.id: entry for entry in now}
        return [
            Recorded(entry, (), [f for f in findings if {id_, entry.memory.target} & set(f.ids)])
            for id_, entry in entries.items()
        ]
