"""Committing engram's own files, and nothing else that is staged."""

import os
from collections.abc import Sequence

from engram_py.git.command import GitProcess, ask_git, run_git, split_records
from engram_py.git.repository import Repository


def commit_only(repository: Repository, paths: Sequence[str], message: str) -> None:
    tracked = set(split_records(run_git(repository, "ls-files", "-z", "--", ".agents")))
    known = [p for p in paths if p in tracked or os.path.lexists(repository.path(p))]
    if not known:
        return
    # On stdin, since an import can name more files than a command line holds.
    listed = os.fsencode("\0".join(known))
    from_stdin = ("--pathspec-from-file=-", "--pathspec-file-nul")
    GitProcess(repository, "--literal-pathspecs", "add", *from_stdin).output(listed)
    commit = ("commit", "--quiet", "--only", f"--message={message}", *from_stdin)
    GitProcess(repository, "--literal-pathspecs", *commit).output(listed)


def last_commit_of(repository: Repository, path: str) -> str | None:
    """The newest commit on any branch that added or changed the file."""
    log = ("log", "--all", "-1", "--format=%h", "--diff-filter=AM")
    return ask_git(repository, "--literal-pathspecs", *log, "--", path) or None
