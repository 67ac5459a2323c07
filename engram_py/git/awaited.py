"""The commands that `after` conditions name, kept beside the cache.

A hook asks after every command, and opening the cache would double its time.
"""

import json
import os
from contextlib import suppress

from engram_py.git.repository import Repository


def awaited_commands(repository: Repository) -> list[str]:
    with (
        suppress(OSError, ValueError),
        open(repository.worktree_state("awaited.json"), "rb") as file,
    ):
        return list(json.load(file))
    return []


def keep_awaited(repository: Repository, commands: list[str]) -> None:
    if repository.keeps_state and commands != awaited_commands(repository):
        with suppress(OSError):  # as in a sandbox, where no hook can remember anything
            os.makedirs(repository.worktree_state(), exist_ok=True)
            with open(repository.worktree_state("awaited.json"), "w", encoding="ascii") as file:
                json.dump(commands, file)
