"""Following the links between memories."""

from collections.abc import Iterable

from engram_py.cache.index import Index
from engram_py.model.entry import Entry, status_on
from engram_py.model.memory import Memory
from engram_py.model.status import assess


def family(index: Index, ids: Iterable[int]) -> list[Entry]:
    """Everything that can affect, or be affected by, the status of these ids. Oldest first."""
    found: dict[str, Entry] = {}
    asked: set[int] = set()
    pending = set(ids)
    while pending:
        asked |= pending
        reached = index.with_ids(pending) + index.linking_to(pending)
        found |= {entry.file_path: entry for entry in reached}
        pending = {id_ for entry in reached for id_ in (entry.id, *entry.memory.links)} - asked
    return sorted(found.values(), key=lambda entry: (entry.id, entry.file_path))


def family_of(index: Index, entry: Entry) -> list[Entry]:
    """Like `family`, without those that merely share an id with one from another store."""
    return [e for e in family(index, [entry.id]) if e.memory.personal == entry.memory.personal]


def standing_among(index: Index, memories: list[Memory]) -> dict[str, Entry]:
    """By path, as they would stand if these were all the files."""
    standings = assess(memories).standings
    entries = {}
    for memory in memories:
        standing = standings[memory.file_path]
        status = status_on(index.today, memory, standing)
        entries[memory.file_path] = Entry(memory, standing, status)
    return entries
