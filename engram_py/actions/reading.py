"""The files that a shell command opens for someone to read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engram_py.actions.step import Step
    from engram_py.git.repository import Repository

# Searches such as grep are left out: they pass over many files that nobody is about to change.
_VIEWERS = (
    *("cat", "tac", "nl", "bat", "batcat", "head", "tail", "less", "more", "view"),
    *("sed", "gsed", "awk", "gawk", "get-content", "gc", "type"),
)
_MOST_FILES = 20


def files_read(command: str, cwd: str, repository: Repository) -> list[str]:
    """From the repository's root, in order. Only files that exist there count."""
    # Most commands name no viewer, and need not pay for importing the parser.
    if set(re.findall(r"[a-z]+(?:-content)?", command.lower())).isdisjoint(_VIEWERS):
        return []
    from engram_py.actions.steps import steps_of

    steps = filter(_shows_files, steps_of(command, cwd or repository.root))
    inside = (repository.relative(file) for step in steps for file in _files(step))
    return list(dict.fromkeys(filter(None, inside)))[:_MOST_FILES]


def _shows_files(step: Step) -> bool:
    if step.program not in _VIEWERS or step.remote:
        return False
    return not (step.program.endswith("sed") and _is_in_place(step))


def _is_in_place(sed: Step) -> bool:
    return any(re.match(r"-[a-zA-Z]*i|--in-place", argument) for argument in sed.arguments)


def _files(step: Step) -> Iterator[str]:
    """Counts and scripts are told from files by not being on the disk."""
    for argument in (*step.plain_arguments, *step.inputs):
        # PowerShell lists files with commas.
        for name in dict.fromkeys([argument, *argument.split(",")]):
            path = step.locate(name)
            if not os.path.isabs(path):
                continue
            if os.path.isfile(path):
                yield path
            elif "*" in name and "\0" not in path:
                from glob import iglob

                yield from sorted(filter(os.path.isfile, islice(iglob(path), _MOST_FILES)))
