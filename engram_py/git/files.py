"""Listing a repository's files, from its root. Each list is empty if git gives no answer."""

from engram_py.git.command import ask_git, split_records
from engram_py.git.repository import Repository


def tracked_files(repository: Repository) -> list[str]:
    """Those that a sparse checkout leaves out too."""
    return _listed(repository)


def untracked_files(repository: Repository) -> list[str]:
    """Without those that git ignores."""
    return _listed(repository, "--others", "--exclude-standard")


def tracked_and_untracked_files(repository: Repository) -> list[str]:
    return _listed(repository, "--cached", "--others", "--exclude-standard")


def deleted_files(repository: Repository) -> list[str]:
    """Tracked, but gone from the working tree."""
    return _listed(repository, "--deleted")


def _listed(repository: Repository, *options: str) -> list[str]:
    return split_records(ask_git(repository, "ls-files", "-z", *options))
