"""A briefing, as values and as text."""

from typing import Any, NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.quoting import data_block

DEFAULT_BUDGET = 1500
NOTHING_YET = 'Nothing to brief on yet. Record a memory with `engram new "TITLE" --body WHY`.'


class Item(NamedTuple):
    entry: Entry
    text: str
    # Longer wordings for a budget that has room, the longest first.
    fuller: tuple[str, ...] = ()


class Section(NamedTuple):
    name: str
    heading: str
    items: list[Item]
    omitted: int
    # The command that shows what was left out.
    command: str

    def lines(self) -> list[str]:
        more = [f"({self.omitted} more: `{self.command}`)"] if self.omitted else []
        return ["", f"## {self.heading}", *(f"- {item.text}" for item in self.items), *more]


class Briefing(NamedTuple):
    branch: str | None
    commit: str | None
    # One line about the working tree; empty in a briefing written to a file.
    place: str
    sections: list[Section]
    warnings: list[str]

    def __str__(self) -> str:
        lines = [self.place] if self.place else []
        for section in self.sections:
            lines += section.lines()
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
                    "items": [item.entry.summary() | {"text": item.text} for item in section.items],
                    "omitted": section.omitted,
                }
                for section in self.sections
            ],
            "warnings": self.warnings,
        }
