"""Commands that settle a finding. They are values, and are quoted only when they are printed."""

from collections.abc import Sequence
from typing import NamedTuple

# What a remedy leaves for the person to fill in.
WHY = ("--reason", "WHY")
BLANKS = ("WHY", "A,B", "STATUS", "CONDITION", "file:PATH:LINES", "edit:PATH")


class Remedy(NamedTuple):
    # Run in turn. Each is the words after `engram`.
    commands: Sequence[Sequence[str]]

    def __str__(self) -> str:
        return f"`{self.shell}`"

    @property
    def shell(self) -> str:
        return " && ".join(shell_line("engram", *words) for words in self.commands)

    def then(self, other: "Remedy") -> "Remedy":
        return Remedy((*self.commands, *other.commands))


def engram(*words: object) -> Remedy:
    return Remedy((tuple(map(str, words)),))


def shell_line(*words: str) -> str:
    """Return a command that is safe to paste, on one line."""
    import shlex

    return " ".join(shlex.quote(word) if word.isprintable() else _escaped(word) for word in words)


def _escaped(word: str) -> str:
    data = word.encode(errors="surrogateescape")
    plain = (chr(b) if 32 <= b < 127 and chr(b) not in "'\\" else f"\\x{b:02x}" for b in data)
    return f"$'{''.join(plain)}'"
