"""What a reader of another format yields, and what an import reports."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from engram_py.model.finding import Finding
from engram_py.model.ids import date_of
from engram_py.model.memory import Memory

LinkField = Literal["supersedes", "depends_on", "conflicts_with"]

_MOST_NAMED = 3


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


class Note(NamedTuple):
    source: str
    message: str


class ImportReport(NamedTuple):
    added: list[Memory]
    updated: list[Memory]
    unchanged: list[Memory]
    skipped: list[Skipped]
    notes: list[Note]
    dry_run: bool = False
    # What was filled in because the originals do not state it.
    defaults: Sequence[Note] = ()
    # All the faults in the store that this call worked around.
    faults: Sequence[Finding] = ()

    def warnings(self) -> Iterator[str]:
        """All that was assumed, in a few lines however many records it concerns."""
        kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for source, message in (*self.notes, *self.defaults):
            kinds[re.sub(r'".*"|\d', "", message)][message].append(source)
        for alike in kinds.values():
            for message, sources in list(alike.items())[:_MOST_NAMED]:
                yield f"{_named(sources)}: {message}"
            if len(alike) > _MOST_NAMED:
                yield f"and {len(alike) - _MOST_NAMED} more like that, which --json lists"

    def to_json(self) -> dict[str, Any]:
        return {
            "dry_run": self.dry_run,
            "added": [_brief(memory) for memory in self.added],
            "updated": [_brief(memory) for memory in self.updated],
            "unchanged": [_brief(memory) for memory in self.unchanged],
            "skipped": [{**s._asdict(), "hint": s.hint or None} for s in self.skipped],
            "notes": [note._asdict() for note in dict.fromkeys((*self.notes, *self.defaults))],
        }


def _named(sources: list[str]) -> str:
    names = [
        source if count == 1 else f"{source} ({count} records)"
        for source, count in Counter(sources).items()
    ]
    named = ", ".join(names[:_MOST_NAMED])
    return f"{named} and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else named


def _brief(memory: Memory) -> dict[str, Any]:
    day = date_of(memory.id)
    return {
        "id": memory.id,
        "title": memory.title,
        "status": memory.status or "active",
        "date": day.isoformat() if day else None,
        "supersedes": list(memory.supersedes),
        "kind": memory.kind,
        "private": memory.private,
        "file_path": memory.file_path,
        "source": memory.source,
        "source_id": memory.source_id,
    }
