"""What has changed since a person last accepted the store. Marks are local, one for each branch."""

import json
import os
from contextlib import suppress

from engram_py.cache.index import Index
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state_files import read_state
from engram_py.model.text import counted
from engram_py.review.comparison import Comparison, States, compare, states_of


def review_warnings(index: Index, repository: Repository) -> list[str]:
    """Silent for people who have never accepted a review."""
    in_use = os.path.isdir(repository.clone_state("reviewed"))
    total = review(index, repository)[0].total if in_use else 0
    waiting = counted(total, "change awaits", "changes await")
    return [f"{waiting} review: `engram review`."] if total else []


def review(index: Index, repository: Repository) -> tuple[Comparison, States]:
    """Also returns the state that was reviewed, for `accept_review`."""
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
    """A branch that was never reviewed starts from the latest review of any."""
    path = _mark_path(repository)
    with suppress(OSError, ValueError):
        if not os.path.exists(path):
            with os.scandir(os.path.dirname(path)) as marks:
                path = max(marks, key=lambda mark: mark.stat().st_mtime_ns).path
    return read_state(path, {})
