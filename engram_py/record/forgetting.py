"""Deleting a memory, and saying what follows from that."""

from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.git.commit import last_commit_of
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.recall.lineage import family_of, standing_among
from engram_py.recall.refs import find_one
from engram_py.record.changes import frozen_error
from engram_py.record.recorder import Recorder
from engram_py.store.writer import writing

_OUT_OF_FORCE = (*HIDDEN_STATUSES, "needs_review", "rejected", "resolved")


class Forgotten(NamedTuple):
    entry: Entry
    # Its own file and those of its changes.
    removed: list[str]
    revived: list[Entry]
    # A commit that still holds the file.
    still_in: str | None
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.entry.id,
            "removed": self.removed,
            "revived": [entry.summary() for entry in self.revived],
            "still_in": self.still_in,
            "warnings": self.warnings,
        }


def forget(recorder: Recorder, ref: str | int, unfreeze: bool) -> Forgotten:
    with writing(recorder.repository) as writer:
        entry, removed, revived = recorder.read(lambda index: _consequences(index, ref, unfreeze))
        # The memory goes first: without its changes it would stand as if never changed.
        writer.put_all(dict.fromkeys(removed))
    _, warnings = recorder.commit(removed, f"forget {entry.id}")
    still_in = (
        None if entry.memory.private else last_commit_of(recorder.repository, entry.file_path)
    )
    return Forgotten(entry, removed, revived, still_in, warnings)


def _consequences(
    index: Index, ref: str | int, unfreeze: bool
) -> tuple[Entry, list[str], list[Entry]]:
    entry = find_one(index, ref)
    related = family_of(index, entry)
    has_twin = sum(other.id == entry.id for other in related) > 1
    changes = [] if has_twin else [e for e in related if e.memory.target == entry.id]
    removed = [gone.file_path for gone in (entry, *changes)]
    after = standing_among(index, [e.memory for e in related if e.file_path not in removed])
    revived = []
    for before in (e for e in related if e.kind != "change"):
        now = after.get(before.file_path)
        if before.status == "frozen" and not unfreeze and (not now or now.status != "frozen"):
            raise frozen_error(before)
        if now and before.status in _OUT_OF_FORCE and now.status not in _OUT_OF_FORCE:
            revived.append(now)
    return entry, removed, revived
