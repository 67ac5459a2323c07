"""Committing engram's own files, and nothing else that is staged."""

import os
import re
from collections.abc import Sequence

from engram_py.git.command import GitFailed, GitProcess, ask_git, run_git, split_records
from engram_py.git.failure_log import logged
from engram_py.git.lock import locked
from engram_py.git.repository import Repository, current_branch, is_rebasing
from engram_py.model.errors import EngramError
from engram_py.text.lines import clip

# Git hands `-c` settings down to its hooks, so an engram that a hook starts can see this one.
_COMMITTING = "engram.committing"
# What code hosts and CI obey in a message: [skip ci], ***NO_CI***, closes #12 or a URL, @name.
_DIRECTIVES = re.compile(r"[#@](?=\w)|\*{3}|(?<=\bGH)-(?=\d)|\bhttps?://", re.IGNORECASE)
_ROUND_BRACKETS = str.maketrans("[]", "()")


def plain_subject(text: str) -> str:
    """A title that can stand in a commit message without driving a terminal, a host or CI."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return clip(_DIRECTIVES.sub(" ", printable).translate(_ROUND_BRACKETS), 64)


def commit_only(repository: Repository, paths: Sequence[str], message: str) -> None:
    """Commit just these files. Hooks may run engram, so the caller must not hold the write lock."""
    hint = "Commit the file yourself."
    if obstacle := _obstacle(repository):
        raise EngramError(obstacle, hint=hint)
    try:
        # Git fails where another commit holds the index, so ours take turns.
        with locked(repository.worktree_state("commit.lock")):
            _commit(repository, paths, message)
    except TimeoutError:
        raise EngramError("another engram has been committing for a minute", hint=hint) from None
    except OSError as error:
        raise EngramError(f"cannot write {error.filename}: {error.strerror}", hint=hint) from None


def _commit(repository: Repository, paths: Sequence[str], message: str) -> None:
    tracked = set(split_records(run_git(repository, "ls-files", "-z", "--", ".agents")))
    known = [p for p in paths if p in tracked or os.path.lexists(repository.path(p))]
    if not known:
        return
    # On stdin, since an import can name more files than a command line holds.
    listed = os.fsencode("\0".join(known))

    def run(*arguments: str) -> None:
        options = ("-c", f"{_COMMITTING}={repository.git_dir}", "--literal-pathspecs")
        from_stdin = ("--pathspec-from-file=-", "--pathspec-file-nul")
        GitProcess(repository, *options, *arguments, *from_stdin).output(listed)

    run("add")
    try:
        run("commit", "--quiet", "--only", f"--message={message}")
    except GitFailed:
        # A new file left staged would be deleted by `git reset --hard`.
        with logged(repository, "unstaging after a failed commit", GitFailed):
            run("reset", "--quiet")
        raise


def _obstacle(repository: Repository) -> str | None:
    """Why a commit made now would be lost, or would never end."""
    if operation := _unfinished(repository):
        return f"a {operation} is in progress, and aborting it would take the commit along"
    if os.path.isdir(repository.path(".jj")):
        return (
            "jj manages this repository, and a git commit on its detached HEAD would strand "
            "your working change. The file is part of that change"
        )
    if current_branch(repository) is None:
        return (
            "HEAD is detached, so the commit would be on no branch. "
            "Commit the file once you are back on one"
        )
    if ask_git(repository, "config", "--get", _COMMITTING) == repository.git_dir:
        return "this ran in a hook of engram's own commit, and committing would run it again"
    return None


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
