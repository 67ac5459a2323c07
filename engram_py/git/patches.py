"""What changed between two commits, or between a commit and the index, line by line."""

import codecs
from typing import NamedTuple

from engram_py.git.command import GitProcess, run_git, split_records
from engram_py.git.repository import Repository

INDEX, WORKING_TREE = "index", "working tree"
Lines = list[tuple[int, str]]


class FileChange(NamedTuple):
    path: str
    # Differs from `path` after a rename.
    old_path: str
    deleted: bool
    # Each line with its number in the new file, and in the old.
    added: Lines
    removed: Lines


def empty_tree(repository: Repository) -> str:
    return run_git(repository, "hash-object", "-t", "tree", "--stdin")


def changes(repository: Repository, base: str, head: str) -> list[FileChange]:
    """`head` is a commit, INDEX or WORKING_TREE."""
    # Plumbing, so that the user's diff settings and drivers have no say.
    uncommitted = {INDEX: ("diff-index", "--cached", "-M"), WORKING_TREE: ("diff-index", "-M")}
    command = uncommitted.get(head, ("diff-tree", "-r", "-M"))
    sides = (base, "--") if head in uncommitted else (base, head, "--")
    # With --text, a branch cannot hide lines by marking their file as binary.
    patch = GitProcess(repository, *command, "-p", "-U0", "--text", *sides)
    fields = iter(split_records(run_git(repository, *command, "--name-status", "-z", *sides)))
    lines = _lines_by_path(patch.output())
    found = []
    for status in fields:
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        # A file that was only touched is listed too, since we never refresh the index.
        if head != WORKING_TREE or status != "M" or path in lines:
            found.append(FileChange(path, old_path, status == "D", *lines.get(path, ([], []))))
    return found


def _lines_by_path(patch: bytes) -> dict[str, tuple[Lines, Lines]]:
    found: dict[str, tuple[Lines, Lines]] = {}
    for section in patch.split(b"\ndiff --git "):
        header, _, hunks = section.partition(b"\n@@ ")
        names = [line[4:] for line in header.split(b"\n") if line.startswith((b"--- ", b"+++ "))]
        names = [name for name in names if name != b"/dev/null"]
        is_binary = hunks.count(b"\0", 0, 8000) > 3
        if not names or is_binary:
            continue
        added, removed = found.setdefault(_path(names[-1]), ([], []))
        old = new = 0
        for line in ("@@ " + hunks.decode(errors="replace")).split("\n"):
            if line.startswith("@@ "):
                old, new = (int(side[1:].partition(",")[0]) for side in line.split()[1:3])
            elif line.startswith("+"):
                added.append((new, line[1:].rstrip("\r")))
                new += 1
            elif line.startswith("-"):
                removed.append((old, line[1:].rstrip("\r")))
                old += 1
    return found


def _path(written: bytes) -> str:
    written = written.rstrip(b"\t")
    if written.startswith(b'"'):
        written = codecs.decode(written[1:-1], "unicode_escape").encode("latin-1")
    return written[2:].decode(errors="replace")
