"""Committing engram's own files, and nothing else that is staged."""

import os
from collections.abc import Sequence
from contextlib import suppress

from engram_py.git.command import GitFailed, GitProcess, ask_git, run_git, split_records
from engram_py.git.repository import Repository, is_rebasing
from engram_py.model.errors import EngramError


def commit_only(repository: Repository, paths: Sequence[str], message: str) -> None:
    tracked = set(split_records(run_git(repository, "ls-files", "-z", "--", ".agents")))
    known = [p for p in paths if p in tracked or os.path.lexists(repository.path(p))]
    if not known:
        return
    if operation := _unfinished(repository):
        raise EngramError(
            f"a {operation} is in progress, and aborting it would take the commit along",
            hint="Commit the file afterwards.",
        )
    # On stdin, since an import can name more files than a command line holds.
    listed = os.fsencode("\0".join(known))

    def run(*arguments: str) -> None:
        from_stdin = ("--pathspec-from-file=-", "--pathspec-file-nul")
        GitProcess(repository, "--literal-pathspecs", *arguments, *from_stdin).output(listed)

    run("add")
    try:
        run("commit", "--quiet", "--only", f"--message={message}")
    except GitFailed:
        # A new file left staged would be deleted by `git reset --hard`.
        with suppress(GitFailed):
            run("reset", "--quiet")
        raise


def _unfinished(repository: Repository) -> str | None:
    if is_rebasing(repository):
        return "rebase"
    heads = {"merge": "MERGE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD", "revert": "REVERT_HEAD"}
    for name, head in heads.items():
        if ask_git(repository, "rev-parse", "-q", "--verify", head):
            return name
    return None


def last_commit_of(repository: Repository, path: str) -> str | None:
    """The newest commit on any branch that added or changed the file."""
    log = ("log", "--all", "-1", "--format=%h", "--diff-filter=AM")
    return ask_git(repository, "--literal-pathspecs", *log, "--", path) or None
