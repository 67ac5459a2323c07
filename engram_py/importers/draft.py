"""What the reader of any foreign format hands over."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from engram_py.model.memory import Memory

LinkField = Literal["supersedes", "depends_on", "conflicts_with"]


class Origin(NamedTuple):
    """Identifies a record across imports."""

    source: str
    source_id: str


def origin_of(memory: Memory) -> Origin:
    return Origin(memory.source, memory.source_id)


class Link(NamedTuple):
    """The id of `other` belongs in this field of `holder`, once both are in the store.

    Links stand apart from drafts because either end may state one, or be imported first.
    """

    holder: Origin
    field: LinkField
    other: Origin


class Draft(NamedTuple):
    """A memory with `source` and `source_id` but no id. `stated` may be a datetime."""

    memory: Memory
    stated: date | None = None
    # Whatever had to be assumed or left out, for the person importing.
    notes: tuple[str, ...] = ()
    # What it was imported as, if it has since moved within its store.
    formerly: Origin | None = None
    # Its system dates it by its last change, so another date does not mean another record.
    date_may_change: bool = False
    # Notes on what was filled in because the original does not state it.
    defaults: tuple[str, ...] = ()

    @property
    def origin(self) -> Origin:
        return origin_of(self.memory)


class Skipped(NamedTuple):
    source: str
    reason: str
    # Empty when there is nothing to put right, as with a template.
    hint: str = ""


class Batch(NamedTuple):
    drafts: list[Draft]
    links: list[Link]
    skipped: list[Skipped]
    # Earlier imports whose file is still there, and no longer holds them.
    removed: Sequence[Origin] = ()
    # Sources, each with what is to be said of it even if nothing is written.
    notes: Sequence[tuple[str, str]] = ()
