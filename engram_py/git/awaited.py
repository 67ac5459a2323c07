"""The commands that `after` conditions name, kept beside the cache.

A hook asks after every command, and opening the cache would double its time.
"""

import json
import os
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state


def awaited_commands(repository: Repository) -> list[str]:
    return read_state(repository.worktree_state("awaited.json"), [])


def keep_awaited(repository: Repository, commands: list[str]) -> None:
    if repository.keeps_state and commands != awaited_commands(repository):
        with suppress(OSError):  # as in a sandbox, where no hook can remember anything
            os.makedirs(repository.worktree_state(), exist_ok=True)
            with open(repository.worktree_state("awaited.json"), "w", encoding="ascii") as file:
                json.dump(commands, file)
