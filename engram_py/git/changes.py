"""Which files differ between a commit and another, the index or the working tree."""

from typing import NamedTuple

from engram_py.git.command import (
    GitFailed,
    UnreadableContent,
    full_head_commit,
    run_git,
    split_records,
)
from engram_py.git.repository import Repository

INDEX, WORKING_TREE = "index", "working tree"
_NO_CONTENT = ("000000", "160000")  # the modes of an absent file and of a submodule


class FileChange(NamedTuple):
    path: str
    # Differs from `path` after a rename.
    old_path: str
    # Git's letter: A, D, M, R, T, or U for unmerged.
    status: str
    # Empty where git holds no content for that side.
    old_blob: str = ""
    new_blob: str = ""

    @property
    def deleted(self) -> bool:
        return self.status == "D"


def empty_tree(repository: Repository) -> str:
    return run_git(repository, "hash-object", "-t", "tree", "--stdin")


def changes(repository: Repository, base: str | None, head: str) -> list[FileChange]:
    """Diff `base` (None before the first commit) against a commit, INDEX or WORKING_TREE.

    A working file that was only touched is listed too, since we never refresh the index.
    """
    base = base or empty_tree(repository)
    # Plumbing, so that the user's diff settings have no say.
    uncommitted = {INDEX: ("diff-index", "--cached", base), WORKING_TREE: ("diff-index", base)}
    command = uncommitted.get(head, ("diff-tree", "-r", base, head))
    try:
        fields = iter(split_records(run_git(repository, *command, "-M", "--raw", "-z", "--")))
    except GitFailed as error:
        raise UnreadableContent(error.message) from None
    found = []
    for record in fields:
        old_mode, new_mode, old, new, status = record[1:].split()
        old_path = path = next(fields)
        if status.startswith("R"):
            path = next(fields)
        blobs = _blob(old_mode, old), _blob(new_mode, new)
        found.append(FileChange(path, old_path, status[0], *blobs))
    return found


def is_anything_staged(repository: Repository) -> bool:
    return bool(changes(repository, full_head_commit(repository), INDEX))


def _blob(mode: str, oid: str) -> str:
    return oid if oid.strip("0") and mode not in _NO_CONTENT else ""
