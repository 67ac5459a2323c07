"""Deleting memories, and saying what follows from that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.git.commit import last_commit_of
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.recall.history import family_of, standing_among
from engram_py.recall.refs import find_all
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


def forget(recorder: Recorder, refs: Sequence[str | int], unfreeze: bool) -> list[Forgotten]:
    with writing(recorder.repository) as writer:
        planned = recorder.read(lambda index: _consequences(index, refs, unfreeze))
        # Delete a memory before its changes, or it could be left with its original status.
        removed = dict.fromkeys(path for one in planned for path in one.removed)
        writer.put_all(removed)
    subject = planned[0].entry.id if len(planned) == 1 else f"{len(planned)} memories"
    _, warnings = recorder.commit(list(removed), f"forget {subject}")
    return [
        one._replace(still_in=_holding_commit(recorder, one.entry), warnings=warnings)
        for one in planned
    ]


def _holding_commit(recorder: Recorder, entry: Entry) -> str | None:
    return None if entry.memory.private else last_commit_of(recorder.repository, entry.file_path)


def _consequences(index: Index, refs: Sequence[str | int], unfreeze: bool) -> list[Forgotten]:
    """Plan the deletions together, so that no deleted memory is reported as revived."""
    families = [(entry, family_of(index, entry)) for entry in find_all(index, refs)]
    files = [_files_of(entry, related) for entry, related in families]
    gone = {path for removed in files for path in removed}
    planned: list[Forgotten] = []
    for (entry, related), removed in zip(families, files, strict=True):
        named = [earlier for one in planned for earlier in one.revived]
        revived = [e for e in _revived(index, related, gone, unfreeze) if e not in named]
        planned.append(Forgotten(entry, removed, revived, None, []))
    return planned


def _files_of(entry: Entry, related: list[Entry]) -> list[str]:
    has_twin = sum(other.id == entry.id for other in related) > 1
    changes = [] if has_twin else [e for e in related if e.memory.target == entry.id]
    return [gone.file_path for gone in (entry, *changes)]


def _revived(index: Index, related: list[Entry], gone: set[str], unfreeze: bool) -> list[Entry]:
    """Return the memories that the deletion puts back in force. Raises if it loses a freeze."""
    after = standing_among(index, [e.memory for e in related if e.file_path not in gone])
    revived = []
    for before in (e for e in related if e.kind != "change"):
        now = after.get(before.file_path)
        if before.status == "frozen" and not unfreeze and (not now or now.status != "frozen"):
            raise frozen_error(before)
        if now and before.status in _OUT_OF_FORCE and now.status not in _OUT_OF_FORCE:
            revived.append(now)
    return revived
