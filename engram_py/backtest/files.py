"""The files of the working tree that a backtest reads."""

import os

from engram_py.git.command import ask_git, split_records
from engram_py.git.repository import Repository
from engram_py.guard.facts.gather import in_store


def tree_files(repository: Repository) -> list[str]:
    """Those that git tracks or would add, outside the store."""
    if repository.is_git:
        listed = ask_git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        paths = split_records(listed)
    else:
        paths = [
            repository.relative(os.path.join(folder, name)) or ""
            for folder, _, names in os.walk(repository.root)
            for name in names
        ]
    return sorted({path for path in paths if path and not in_store(path)})
