"""The working tree at one moment, in enough detail to tell later what has changed."""

import os
from itertools import takewhile
from typing import NamedTuple

from engram_py.git.command import ask_git, run_git, split_records
from engram_py.git.repository import Repository
from engram_py.git.state import tree_status

_OWN_MOVES = ("commit:", "commit (initial)", "commit (amend)", "cherry-pick", "revert")


class TreeState(NamedTuple):
    # Empty before the first commit.
    head: str
    # For each uncommitted file; empty for one that is deleted.
    stamps: dict[str, str]


def tree_state(repository: Repository) -> TreeState:
    head, paths = tree_status(repository)
    return TreeState(head or "", {path: stamp_of(repository, path) for path in paths})


def stamp_of(repository: Repository, path: str) -> str:
    try:
        status = os.lstat(repository.path(path))
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def have_files_changed(repository: Repository, then: TreeState) -> bool:
    """Whether a file has changed since `then`. Staging, commits and new memories do not count."""
    now = tree_state(repository)
    paths = {*now.stamps, *then.stamps}
    if then.head and now.head != then.head:
        command = ("diff-tree", "-r", "--name-only", "-z", then.head, now.head)
        paths.update(split_records(run_git(repository, *command)))
    code = (path for path in paths if not path.startswith(".agents/"))
    return any(then.stamps.get(path) != stamp_of(repository, path) for path in code)


def own_commits_since(repository: Repository, commit: str) -> list[str]:
    """Return later commits made here. The reflog tells them from a pull, merge or switch."""
    log = (ask_git(repository, "reflog", "-500", "--format=%H %gs") or "").splitlines()
    moves = takewhile(lambda move: not (commit and move.startswith(commit)), log)
    made = (move.partition(" ") for move in moves)
    return [name for name, _, how in made if how.startswith(_OWN_MOVES)]
