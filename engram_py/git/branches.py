"""The memories that other branches hold and this one does not."""

from collections.abc import Container
from typing import NamedTuple

from engram_py.git.command import ask_git, full_head_commit, run_git
from engram_py.git.objects import Objects, Snapshot
from engram_py.git.repository import Repository


class Branch(NamedTuple):
    name: str
    commit: str


class Elsewhere(NamedTuple):
    files: Snapshot
    # For each path, the branches that hold that version of it, the newest first.
    homes: dict[str, list[Branch]]


def elsewhere(objects: Objects, here: Container[str]) -> Elsewhere:
    """Where branches differ over a file, the most recently committed wins."""
    head = full_head_commit(objects.repository)
    listed = run_git(
        objects.repository,
        *("for-each-ref", "--sort=refname", "--sort=-committerdate"),
        *([f"--no-merged={head}"] if head else []),
        *("--format=%(objectname) %(refname:lstrip=2) %(symref)", "refs/heads", "refs/remotes"),
    )
    found = Elsewhere({}, {})
    for commit, name, *symbolic in map(str.split, listed.splitlines()):
        if symbolic:
            continue
        for path, blob in objects.memories_added(head, commit).items():
            if path not in here and found.files.setdefault(path, blob) == blob:
                found.homes.setdefault(path, []).append(Branch(name, commit))
    return found


def branch_tips(repository: Repository) -> str:
    """Text that changes whenever HEAD or any branch does."""
    listing = ("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
    return f"{full_head_commit(repository)}\n{run_git(repository, *listing)}"


def once_held(repository: Repository, path: str, other: str | None) -> bool:
    """Whether HEAD has the file, or has had it since parting from the commit `other`."""
    if ask_git(repository, "rev-parse", "-q", "--verify", f"HEAD:{path}"):
        return True
    span = ["HEAD", f"^{other}"] if other else ["HEAD"]
    return bool(ask_git(repository, "rev-list", "-1", "--full-history", *span, "--", path))
