"""How triggers and examples are written."""

import re
from typing import NamedTuple

from engram_py.model.paths import bare_path, composed

EDIT_TYPES = ("package", "text", "edit", "removes", "needs", "code")
# `output:` recalls a memory after a command has failed, so guard never fires it.
TRIGGER_TYPES = ("command", *EDIT_TYPES, "output")
# These read a file's lines, and so apply only within the memory's paths.
SCOPED_TYPES = ("text", "removes", "needs", "code")
NEEDS = "=>"
# In a `code:` pattern.
CODE_VARIABLE = r"\$+[A-Z_0-9]*"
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
    def clues(self) -> list[str]:
        """Runs of lower-case letters and digits, all of which an action must hold to fire it."""
        pattern = composed(self.pattern)
        if self.type == "needs":
            pattern = pattern.partition(NEEDS)[0]
        elif self.type == "code":
            pattern = re.sub(CODE_VARIABLE, " ", pattern)
        elif self.type == "edit":
            pattern = re.sub(r"[\[{].*[\]}]", " ", bare_path(pattern))
        if "[" in pattern and self.type != "code":
            pattern = re.sub(r"\[.*\]", " ", pattern)
        runs: list[str] = re.findall(r"[^\W_]+", pattern.lower())
        # A package's later parts may be its version, which is ignored.
        return runs[:1] if self.type == "package" else runs

    @property
    def clue(self) -> str:
        """The longest of them. May be ''."""
        return max(self.clues, key=len, default="")


class Example(NamedTuple):
    form: str
    text: str

    @classmethod
    def parse(cls, written: str) -> "Example":
        if form := _EXAMPLE_FORMS.get(written[:2]):
            return cls(form, written[2:])
        return cls(PROPOSAL, written)
