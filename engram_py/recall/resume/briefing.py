"""A briefing, as values and as text."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.quoting import data_block

DEFAULT_BUDGET = 1500
NOTHING_YET = 'Nothing to brief on yet. Record a memory with `engram new "TITLE" --body WHY`.'
# How much a line says: its title; the safe way and the condition too; the reason too. Each
# further step quotes more of the reason.
TITLE, ADVICE, REASON, FULLEST = 0, 1, 2, 6


class Item(NamedTuple):
    entry: Entry
    # Its text at any level of detail. It may read the index, so it is only for filling a briefing.
    wording: Callable[[int], str]
    text: str = ""
    # Its text at the least detail.
    shortest: str = ""
    # The order in which items were given room: the lower, the more it matters.
    rank: int = 0

    def to_json(self) -> dict[str, Any]:
        return self.entry.summary() | {"text": self.text}


class Section(NamedTuple):
    name: str
    heading: str
    items: list[Item]
    omitted: int
    # The command that shows what was left out.
    command: str

    def lines(self) -> list[str]:
        more = [more_line(self.omitted, self.command)] if self.omitted else []
        return ["", f"## {self.heading}", *(f"- {item.text}" for item in self.items), *more]


def more_line(count: int, command: str) -> str:
    return f"({count} more: `{command}`)"


def others_line(count: int) -> str:
    return f"({count} more of other sorts: `engram list`)"


class Briefing(NamedTuple):
    branch: str | None
    commit: str | None
    # One line about the working tree; empty in a briefing written to a file.
    place: str
    # In print order. A part that is moved up has its own heading, but keeps its section's name.
    parts: list[Section]
    warnings: list[str]
    # All the faults in the store that this call worked around.
    faults: Sequence[Finding] = ()

    @property
    def sections(self) -> list[Section]:
        """The parts merged by name, in order of first appearance."""
        joined: dict[str, Section] = {}
        for part in self.parts:
            if first := joined.get(part.name):
                items, omitted = first.items + part.items, first.omitted + part.omitted
                joined[part.name] = part._replace(items=items, omitted=omitted)
            else:
                joined[part.name] = part
        return list(joined.values())

    def __str__(self) -> str:
        lines = [self.place] if self.place else []
        lines += [line for part in self.parts if part.items for line in part.lines()]
        if others := sum(p.omitted for p in self.parts if not p.items and p.name != "files"):
            lines.append(others_line(others))
        if self.warnings:
            lines += ["", "## Warnings", *(f"- {warning}" for warning in self.warnings)]
        return data_block(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "branch": self.branch,
            "commit": self.commit,
            "sections": [
                {
                    "name": section.name,
                    "items": [item.to_json() for item in section.items],
                    "omitted": section.omitted,
                }
                for section in self.sections
            ],
            "warnings": self.warnings,
        }
