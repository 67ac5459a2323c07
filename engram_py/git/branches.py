"""The memories that other branches hold and this one does not."""

from collections.abc import Container
from typing import NamedTuple

from engram_py.git.command import full_head_commit, run_git
from engram_py.git.objects import Objects, Snapshot


class Branch(NamedTuple):
    name: str
    commit: str


class Elsewhere(NamedTuple):
    files: Snapshot
    # For each path, the branches that hold that version of it, the newest first.
    homes: dict[str, list[Branch]]


def elsewhere(objects: Objects, here: Container[str]) -> Elsewhere:
    """Where branches differ over a file, the most recently committed has its way."""
    head = full_head_commit(objects.repository)
    listed = run_git(
        objects.repository,
        *("for-each-ref", "--sort=refname", "--sort=-committerdate"),
        *([f"--no-merged={head}"] if head else []),
        *("--format=%(objectname) %(refname:lstrip=2) %(symref)", "refs/heads", "refs/remotes"),
    )
    found = Elsewhere({}, {})
    for commit, name, *symbolic in map(str.split, listed.splitlines()):
        for path, blob in () if symbolic else objects.memories_added(head, commit).items():
            if path not in here and found.files.setdefault(path, blob) == blob:
                found.homes.setdefault(path, []).append(Branch(name, commit))
    return found
