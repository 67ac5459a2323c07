"""`why` and `log`: a memory's relatives, and memories and their changes in order."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from engram_py.cache.index import EVERYTHING, Index
from engram_py.model.entry import Entry, status_on
from engram_py.model.ids import is_id
from engram_py.model.memory import Memory
from engram_py.model.prose import gist, sections
from engram_py.model.status import assess
from engram_py.recall.filters import rows_about
from engram_py.recall.refs import AmbiguousRef, UnknownRef, find_one
from engram_py.text.globs import bare_path
from engram_py.text.lines import clip

_REASON_WIDTH = 400


class Event(NamedTuple):
    entry: Entry

    @property
    def reason(self) -> str:
        return gist(self.entry.memory.body, _REASON_WIDTH)

    @property
    def rejected(self) -> str:
        """The alternatives that the memory itself says were turned down."""
        labelled = sections(self.entry.memory.body)
        return clip(
            labelled.get("rejected") or labelled.get("what not to retry", ""), _REASON_WIDTH
        )

    def to_json(self) -> dict[str, Any]:
        memory = self.entry.memory
        return self.entry.as_result() | {
            "reason": self.reason,
            "rejected": self.rejected or None,
            "supersedes": list(memory.supersedes),
            "target": memory.target or None,
        }


def why(index: Index, subject: str, path: str, root: str) -> list[Event]:
    """Return the history of the REF `subject`, or else of `path` under `root`, oldest first."""
    path = bare_path(path)
    about_path = rows_about(index, [path], within=True)
    exists = not is_id(subject) and os.path.lexists(os.path.join(root, path))
    looks_like_path = " " not in subject and ("/" in subject or "." in subject)
    names_memory = is_id(os.path.basename(subject).partition("_")[0])
    if names_memory or not (about_path and (exists or looks_like_path)):
        try:
            return list(map(Event, family_of(index, find_one(index, subject, to_read=True))))
        except AmbiguousRef as error:
            # Successive decisions are often titled alike, and have one lineage between them.
            lineage = family(index, [min(error.ids)])
            if len(error.ids) == 1 or not error.ids <= {entry.id for entry in lineage}:
                raise
            return list(map(Event, lineage))
        except UnknownRef:
            if not exists and not looks_like_path:
                raise
    known = [entry for entry in index.at(about_path).values() if entry.kind != "change"]
    changes = [e for e in index.linking_to(e.id for e in known) if e.kind == "change"]
    return list(map(Event, sorted(known + changes, key=lambda entry: entry.id)))


def changes_to(index: Index, memory_id: int, personal: bool) -> list[Event]:
    """Oldest first."""
    linking = [e for e in reversed(index.linking_to([memory_id])) if e.memory.personal == personal]
    return [Event(e) for e in linking if e.kind == "change" and e.memory.target == memory_id]


def log(index: Index, limit: int | None) -> list[Event]:
    """Newest first."""
    return list(map(Event, index.entries(EVERYTHING, limit)))


def family(index: Index, ids: Iterable[int]) -> list[Entry]:
    """Everything that can affect, or be affected by, the status of these ids. Oldest first."""
    found: dict[str, Entry] = {}
    asked: set[int] = set()
    pending = set(ids)
    while pending:
        asked |= pending
        reached = index.with_ids(pending) + index.linking_to(pending)
        found |= {entry.file_path: entry for entry in reached}
        pending = {id_ for entry in reached for id_ in (entry.id, *entry.memory.links)} - asked
    return sorted(found.values(), key=lambda entry: (entry.id, entry.file_path))


def family_of(index: Index, entry: Entry) -> list[Entry]:
    """Like `family`, but personal and repository memories that share an id are kept apart."""
    return [e for e in family(index, [entry.id]) if e.memory.personal == entry.memory.personal]


def standing_among(index: Index, memories: list[Memory]) -> dict[str, Entry]:
    """Return entries by path, with statuses computed from `memories` alone."""
    standings = assess(memories).standings
    entries = {}
    for memory in memories:
        standing = standings[memory.file_path]
        status = status_on(index.today, memory, standing)
        entries[memory.file_path] = Entry(memory, standing, status)
    return entries
