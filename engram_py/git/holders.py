"""Which branch or stash holds a memory file, and which files a branch has deleted."""

import os
from collections.abc import Sequence

from engram_py.git.command import run_git, split_records
from engram_py.git.log import contents
from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR

_STASH = "refs/stash"


def refs_holding(repository: Repository, names: Sequence[str]) -> dict[str, str]:
    """For each of these files that a branch or a stash has, one such ref."""
    # The branch that has rested longest is the least likely to move.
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
    """One of these changes whenever the ref does, however git stores it."""
    names = (ref, f"logs/{ref}", "packed-refs", "reftable/tables.list")
    return [os.path.join(repository.common_dir, name) for name in names]
