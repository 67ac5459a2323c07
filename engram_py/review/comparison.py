"""How the store differs from an earlier state, such as the last that a person accepted."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state_files import read_state
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.prose import gist
from engram_py.text.lines import counted

# For each file: its id, digest, status and title.
States = dict[str, list[Any]]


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


class Comparison(NamedTuple):
    added: list[Entry]
    changed: list[StatusChange]
    edited: list[Entry]
    removed: list[Removed]
    warnings: Sequence[Finding] = ()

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


def states_of(index: Index, file_paths: Iterable[str] | None = None) -> States:
    return {path: list(state) for path, *state in index.file_states(file_paths)}


def compare(index: Index, before: States, now: States) -> Comparison:
    """Compare `before` with `now`, the states of `index`.

    Both may leave out the same unchanged files.
    """
    differing = [path for path, state in now.items() if before.get(path) != state]
    gone = [Removed(state[0], state[3], path) for path, state in before.items() if path not in now]
    found = Comparison([], [], [], sorted(gone))
    for entry in index.at(index.rows_of_files(differing)).values():
        if entry.file_path not in before:
            found.added.append(entry)
            continue
        _, digest, status, _ = before[entry.file_path]
        if digest != now[entry.file_path][1]:
            found.edited.append(entry)
        if status != entry.standing.status:
            found.changed.append(StatusChange(entry, status, _reason(index, entry)))
    # A change shows as its target's status, unless it left that as it was.
    shown = {entry.id for entry in found.added} | {change.entry.id for change in found.changed}
    return found._replace(added=[e for e in found.added if e.memory.target not in shown])


def _reason(index: Index, entry: Entry) -> str:
    if entry.status == "superseded" and entry.standing.superseded_by:
        successor = index.with_ids([entry.standing.superseded_by])[0]
        return f'Replaced by "{successor.title}". {gist(successor.memory.body, 200)}'.strip()
    return entry.standing.reason


def review_warnings(index: Index, repository: Repository) -> list[str]:
    """Return a warning if changes await review, unless no review was ever accepted."""
    in_use = os.path.isdir(repository.clone_state("reviewed"))
    total = review(index, repository)[0].total if in_use else 0
    waiting = counted(total, "change awaits", "changes await")
    return [f"{waiting} review: `engram review`."] if total else []


def review(index: Index, repository: Repository) -> tuple[Comparison, States]:
    """Return the changes since the last accepted review, and the state for `accept_review`."""
    now = states_of(index)
    return compare(index, _last_accepted(repository), now), now


def accept_review(repository: Repository, states: States) -> None:
    from engram_py.store.writer import writing

    with writing(repository) as writer:
        writer.put(_mark_path(repository), json.dumps(states).encode())


def _mark_path(repository: Repository) -> str:
    import hashlib

    branch = os.fsencode(current_branch(repository) or "")
    return repository.clone_state("reviewed", f"{hashlib.sha256(branch).hexdigest()[:16]}.json")


def _last_accepted(repository: Repository) -> States:
    """Return this branch's last accepted state, or else the latest of any branch."""
    path = _mark_path(repository)
    with suppress(OSError, ValueError):
        if not os.path.exists(path):
            with os.scandir(os.path.dirname(path)) as marks:
                path = max(marks, key=lambda mark: mark.stat().st_mtime_ns).path
    return read_state(path, {})
