"""What a write returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.record.advice import request_for_rules

_MOST_HINTS = 3


class Recorded(NamedTuple):
    entry: Entry
    similar: Sequence[Entry] = ()
    # Conflicts and parking that it is part of, or why it could not be committed.
    warnings: Sequence[str] = ()
    committed: bool = False
    replaced: Sequence[Entry] = ()
    # The closest memories in force, so that the writer can judge whether it contradicts one.
    nearest: Sequence[Entry] = ()

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def file_path(self) -> str:
        return self.entry.file_path

    @property
    def hint(self) -> str | None:
        """Asks for triggers and examples, if it has none and could use them."""
        return request_for_rules(self.entry)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "file_path": self.file_path,
            "similar": [entry.summary() for entry in self.similar],
            "suggested_triggers": [],
            "nearest": [{"id": entry.id, "title": entry.title} for entry in self.nearest],
            "hint": self.hint,
            "status": self.entry.status,
            "committed": self.committed,
            "warnings": list(self.warnings),
        }


def hints(written: Sequence[Recorded]) -> list[str]:
    """Return the hints of the first few memories, and a count of the rest."""
    asked = [one.hint for one in written if one.hint]
    if more := len(asked[_MOST_HINTS:]):
        return [*asked[:_MOST_HINTS], f"and likewise for {more} more."]
    return asked


def nearest_lines(written: Sequence[Recorded]) -> list[str]:
    """Return a line on the nearest memories for each of the first few written."""
    return [
        f"nearest to #{one.id}: {listed}. If it goes against one, set conflicts_with or supersedes."
        for one in written[:_MOST_HINTS]
        if (listed := ", ".join(named(e.memory) for e in one.nearest if e not in one.similar))
    ]
