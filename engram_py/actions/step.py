"""One program that a shell command would run, with its arguments, input and outputs."""

import os
import re
from itertools import pairwise
from typing import NamedTuple

from engram_py.actions import programs
from engram_py.git.repository import Repository
from engram_py.model import limits

# The program of a step that stands for the rest of a script that is too long.
UNREAD = "<unread>"
# Stands for the name of a file that is not known until the command runs.
FOUND = "found"
VARIABLE = r"\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)(?::?[-?=][^}]*)?\}|%(\w+)%"
_MESSAGE_FROM_INPUT = r" (?:-[a-z]*F ?|--(?:body-|notes-)?file[ =])(?:-|/dev/stdin) "


class Step(NamedTuple):
    program: str
    arguments: list[str]
    # The command as typed and after each wrapper is taken off, for globs to match.
    spellings: list[str]
    # NAME=value words in front of it.
    settings: list[str]
    outputs: list[tuple[str, bool]]
    # Text that reaches its standard input, where we can see it.
    fed: str
    cwd: str
    remote: bool
    # Whether the newest stash is one that this script has made and not yet applied.
    after_stash: bool = False
    # Files that reach its standard input.
    inputs: tuple[str, ...] = ()
    # It runs only if the step before it succeeded.
    needs_success: bool = False

    @property
    def operands(self) -> list[str]:
        """Arguments that are neither options nor, as far as we know, their values."""
        found, skip = [], False
        for argument in self.arguments:
            is_option = argument.startswith("-")
            if not is_option and not skip:
                found.append(argument)
            skip = is_option and argument in programs.VALUED_OPTIONS and found in ([], ["compose"])
        return found

    @property
    def plain_arguments(self) -> list[str]:
        return [argument for argument in self.arguments if argument[:1] not in ("", "-")]

    @property
    def subcommands(self) -> list[str]:
        """Operands, less those after a long option: they are more likely its value."""
        values = {word for before, word in pairwise(self.arguments) if before.startswith("--")}
        return self.operands[:1] + [word for word in self.operands[1:6] if word not in values]

    @property
    def message(self) -> str:
        """The message that the command reads from standard input, as in `git commit -F -`."""
        said = f" {' '.join(self.arguments)} " if self.fed else ""
        return self.fed if said and re.search(_MESSAGE_FROM_INPUT, said) else ""

    def has(self, *options: str) -> bool:
        """Whether any option is given: long with or without a value, or short, even within -rf."""
        letters = {option[1] for option in options if len(option) == 2}
        return any(
            argument.partition("=")[0] in options
            or (argument[:1] == "-" and argument[1:].isalpha() and letters & set(argument[1:]))
            for argument in self.arguments
        )

    def locate(self, path: str) -> str:
        """Return the absolute path, unless it starts with a variable whose value is unknown."""
        path = path.replace("\\", "/")
        if path.startswith(("$", "%")) and (variable := re.match(VARIABLE, path)):
            name = variable_name(variable)
            path = programs.KNOWN_FOLDERS.get(name.upper(), "$" + name) + path[variable.end() :]
        if path.startswith("~") and "\0" not in path:
            path = os.path.expanduser(path)
        if _is_unresolved(path):
            return path
        return os.path.normpath(os.path.join(self.cwd, path))[: limits.PATH_CHARACTERS]

    def inside(self, path: str, repository: Repository) -> str | None:
        """Return the path from the repository's root; None if it lies outside or is unknown."""
        located = self.locate(path)
        return None if _is_unresolved(located) else repository.relative(located)


def _is_unresolved(path: str) -> bool:
    """It starts with a variable, or with a drive letter on a system that has none."""
    return path.startswith(("$", "~")) or (path[1:3] in (":", ":/") and not os.path.isabs(path))


def variable_name(variable: re.Match[str]) -> str:
    return variable[1] or variable[2] or variable[3]
