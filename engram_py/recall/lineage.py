"""Following the links between memories."""

from collections.abc import Iterable

from engram_py.cache.index import Index
from engram_py.model.entry import Entry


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
