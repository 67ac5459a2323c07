"""What has changed since a person last accepted the store. Marks are local, one for each branch."""

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.git.repository import Repository, current_branch
from engram_py.model.entry import Entry
from engram_py.model.prose import gist
from engram_py.model.text import counted

# For each file: its id, digest, status and title.
Snapshot = dict[str, list[Any]]


class StatusChange(NamedTuple):
    entry: Entry
    was: str
    reason: str

    def to_json(self) -> dict[str, Any]:
        return self.entry.summary() | {"was": self.was, "reason": self.reason}


class Removed(NamedTuple):
    id: int
    title: str
    file_path: str


class Review(NamedTuple):
    added: list[Entry]
    changed: list[StatusChange]
    edited: list[Entry]
    removed: list[Removed]

    @property
    def total(self) -> int:
        return len(self.added) + len(self.changed) + len(self.edited) + len(self.removed)

    def to_json(self) -> dict[str, Any]:
        return {
            "added": [entry.summary() for entry in self.added],
            "changed": [change.to_json() for change in self.changed],
            "edited": [entry.summary() for entry in self.edited],
            "removed": [gone._asdict() for gone in self.removed],
        }


def review_warnings(index: Index, repository: Repository) -> list[str]:
    """Silent for people who have never accepted a review."""
    in_use = os.path.isdir(repository.clone_state("reviewed"))
    total = review(index, repository)[0].total if in_use else 0
    waiting = counted(total, "change awaits", "changes await")
    return [f"{waiting} review: `engram review`."] if total else []


def review(index: Index, repository: Repository) -> tuple[Review, Snapshot]:
    """Also returns the state that was reviewed, for `accept_review`."""
    before = _last_accepted(repository)
    now = {path: list(state) for path, *state in index.file_states()}
    differing = [path for path, state in now.items() if before.get(path) != state]
    found = Review([], [], [], [Removed(s[0], s[3], p) for p, s in before.items() if p not in now])
    for entry in index.at(index.rows_of_files(differing)).values():
        if entry.file_path not in before:
            # A change shows as its target's new status, unless it leaves that as it was.
            if entry.kind != "change" or not entry.memory.status:
                found.added.append(entry)
            continue
        _, digest, status, _ = before[entry.file_path]
        if digest != now[entry.file_path][1]:
            found.edited.append(entry)
        if status != entry.standing.status:
            found.changed.append(StatusChange(entry, status, status_reason(index, entry)))
    return found, now


def accept_review(repository: Repository, snapshot: Snapshot) -> None:
    from engram_py.store.writer import writing

    with writing(repository) as writer:
        writer.put(_mark_path(repository), json.dumps(snapshot).encode())


def status_reason(index: Index, entry: Entry) -> str:
    """Why a memory has the status that it has, from the file that gave it."""
    if entry.status == "superseded" and entry.standing.superseded_by:
        successor = index.with_ids([entry.standing.superseded_by])[0]
        return f'Replaced by "{successor.title}". {gist(successor.memory.body, 200)}'.strip()
    changes = index.with_ids(entry.standing.live_changes)
    return " ".join(filter(None, (gist(change.memory.body, 200) for change in changes)))


def _mark_path(repository: Repository) -> str:
    import hashlib

    branch = os.fsencode(current_branch(repository) or "")
    return repository.clone_state("reviewed", f"{hashlib.sha256(branch).hexdigest()[:16]}.json")


def _last_accepted(repository: Repository) -> Snapshot:
    """A branch that was never reviewed starts from the latest review of any."""
    path = _mark_path(repository)
    with suppress(OSError, ValueError):
        if not os.path.exists(path):
            with os.scandir(os.path.dirname(path)) as marks:
                path = max(marks, key=lambda mark: mark.stat().st_mtime_ns).path
        with open(path, "rb") as file:
            return dict(json.load(file))
    return {}
