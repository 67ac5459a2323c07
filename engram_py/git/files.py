"""Listing a repository's files, from its root. Each list is empty if git gives no answer."""

import os
from collections.abc import Iterable

from engram_py.git.command import GitFailed, GitProcess, ask_git, split_records
from engram_py.git.repository import Repository


def tracked_files(repository: Repository) -> list[str]:
    """Return all tracked files, including those that a sparse checkout leaves out."""
    return _listed(repository)


def tracked_under(repository: Repository, pattern: str) -> list[str]:
    """Return the tracked files under a folder or glob. As in a shell, * does not cross folders."""
    globs = [f":(glob){pattern}", f":(glob){pattern}/**", f":(literal){pattern}"]
    return _listed(repository, "--", *globs)


def untracked_files(repository: Repository) -> list[str]:
    """Return the untracked files that git does not ignore."""
    return _listed(repository, "--others", "--exclude-standard")


def tracked_and_untracked_files(repository: Repository) -> list[str]:
    return _listed(repository, "--cached", "--others", "--exclude-standard")


def deleted_files(repository: Repository) -> list[str]:
    """Return the tracked files that are gone from the working tree."""
    return _listed(repository, "--deleted")


def ignored_among(repository: Repository, paths: Iterable[str]) -> set[str]:
    """Return the untracked paths that git ignores, and any outside the repository.

    Such files are private. If git cannot tell, all of them count.
    """
    asked = {path: repository.relative(os.path.realpath(repository.path(path))) for path in paths}
    inside = set(filter(None, asked.values()))
    ignored: set[str] = set()
    if inside and repository.is_git:
        names = b"".join(b"./" + os.fsencode(path) + b"\0" for path in inside)
        try:
            listed = GitProcess(repository, "check-ignore", "-z", "--stdin").output(names)
            ignored = {name.removeprefix("./") for name in split_records(os.fsdecode(listed))}
        except GitFailed as error:
            ignored = set() if error.is_a_no else inside
    return {path for path, real in asked.items() if path and (real is None or real in ignored)}


def _listed(repository: Repository, *options: str) -> list[str]:
    return split_records(ask_git(repository, "ls-files", "-z", *options))
