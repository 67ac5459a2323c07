"""How triggers and examples are written."""

import re
from typing import NamedTuple

from engram_py.model.paths import composed

EDIT_TYPES = ("package", "text", "edit", "removes", "needs", "code")
# `output:` recalls a memory after a command has failed, so guard never fires it.
TRIGGER_TYPES = ("command", *EDIT_TYPES, "output")
# These read a file's lines, and so apply only within the memory's paths.
SCOPED_TYPES = ("text", "removes", "needs", "code")
NEEDS = "=>"
PROPOSAL, COMMAND, ADDED, REMOVED = "proposal", "command", "added", "removed"
_EXAMPLE_FORMS = {"$ ": COMMAND, "+ ": ADDED, "- ": REMOVED}


class Trigger(NamedTuple):
    type: str
    # It keeps an indentation of two spaces or more, which asks for an indented line.
    pattern: str

    @classmethod
    def parse(cls, written: str) -> "Trigger":
        type_, _, pattern = written.partition(":")
        if not pattern.startswith("  "):
            pattern = pattern.lstrip()
        return cls(type_.strip().lower(), pattern.rstrip())

    def __str__(self) -> str:
        return f"{self.type}:{self.pattern}"

    @property
    def clue(self) -> str:
        """Letters that an action must hold to fire it, by which the cache finds it. May be ''."""
        if self.type in ("edit", "code"):
            return ""
        pattern = composed(self.pattern).lower()
        if self.type == "needs":
            pattern = pattern.partition(NEEDS)[0]
        if "[" in pattern:
            pattern = re.sub(r"\[.*\]", " ", pattern)
        runs: list[str] = re.findall(r"[^\W_]+", pattern) or [""]
        # A package's later parts may be its version, which is ignored.
        return runs[0] if self.type == "package" else max(runs, key=len)


class Example(NamedTuple):
    form: str
    text: str

    @classmethod
    def parse(cls, written: str) -> "Example":
        if form := _EXAMPLE_FORMS.get(written[:2]):
            return cls(form, written[2:])
        return cls(PROPOSAL, written)
