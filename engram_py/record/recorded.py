"""What a write returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
    # Those that passed a backtest.
    suggested_triggers: Sequence[str] = ()

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def file_path(self) -> str:
        return self.entry.file_path

    @property
    def hint(self) -> str | None:
        """Asks for triggers and examples, if it has none and could use them."""
        return request_for_rules(self.entry, self.suggested_triggers)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "file_path": self.file_path,
            "similar": [entry.summary() for entry in self.similar],
            "suggested_triggers": list(self.suggested_triggers),
            "hint": self.hint,
            "status": self.entry.status,
            "committed": self.committed,
            "warnings": list(self.warnings),
        }


def hints(written: Sequence[Recorded]) -> list[str]:
    """A large batch is not asked once for each memory."""
    asked = [one.hint for one in written if one.hint]
    if more := len(asked[_MOST_HINTS:]):
        return [*asked[:_MOST_HINTS], f"and likewise for {more} more."]
    return asked
