"""The memory files that other branches and stashes hold."""

import os
from collections.abc import Container, Sequence
from typing import NamedTuple

from engram_py.git.command import ask_git, full_head_commit, run_git, split_records
from engram_py.git.history import contents
from engram_py.git.objects import Objects, Snapshot
from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR

_STASH = "refs/stash"


class Branch(NamedTuple):
    name: str
    commit: str


class Elsewhere(NamedTuple):
    files: Snapshot
    # For each path, the branches that hold that version of it, the newest first.
    homes: dict[str, list[Branch]]


def elsewhere(objects: Objects, here: Container[str]) -> Elsewhere:
    """Return the memory files that only other branches hold. The newest branch's version wins."""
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


def refs_holding(repository: Repository, names: Sequence[str]) -> dict[str, str]:
    """For each of these files that a branch or a stash has, one such ref."""
    # The branch with the oldest tip is the least likely to move.
    listing = ("for-each-ref", "--sort=committerdate", "--format=%(refname) %(symref)")
    listed = run_git(repository, *listing, "refs/heads", "refs/remotes", _STASH).splitlines()
    refs = {ref: ref for ref, *symbolic in map(str.split, listed) if not symbolic}
    if _STASH in refs:
        # A stash's other parents hold the index and the untracked files.
        for stash in run_git(repository, "rev-list", "--walk-reflogs", _STASH).split():
            refs |= {f"{stash}{parent}": _STASH for parent in ("", "^2", "^3")}
    holders: dict[str, str] = {}
    trees = contents(repository, (f"{revision}:{MEMORIES_DIR}" for revision in refs))
    for name in names:
        entry = b" %s\0" % os.fsencode(name)
        if holder := next((key for key, tree in trees.items() if entry in tree), None):
            holders[name] = refs[holder.partition(":")[0]]
    return holders


def deleted_by_commits(repository: Repository) -> set[str]:
    """The names of the memory files that any branch's history removes."""
    options = ("--branches", "--remotes", "--full-history", "--no-renames", "--diff-filter=D")
    listed = run_git(
        repository, "log", *options, "--name-only", "-z", "--format=", "--", MEMORIES_DIR
    )
    return {path.rpartition("/")[2] for path in split_records(listed)}


def files_of_ref(repository: Repository, ref: str) -> list[str]:
    """Return files of which one changes whenever the ref does, however git stores it."""
    names = (ref, f"logs/{ref}", "packed-refs", "reftable/tables.list")
    return [os.path.join(repository.common_dir, name) for name in names]
