"""Memories that say exactly the same, and how they become one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from engram_py.model.entry import Entry
from engram_py.model.fields import RULE_FIELDS
from engram_py.model.memory import ADVICE_FIELDS, Memory

# The keeper takes these over, and the next ones if it has none of its own.
_JOINED = ("topics", "paths", "triggers", "against", "fine", "evidence", "depends_on")
_FILLED = (*ADVICE_FIELDS, "pin", "confidence")
# These say where a file came from, or keep their effect when it is superseded.
_IMMATERIAL = (
    *("id", "title", "body", "status", "file_path", "supersedes", "written_after"),
    *("author", "agent", "branch", "commit", "source", "source_id", "source_hash"),
)
_REFERENCES = ("depends_on", "conflicts_with")


def same_words(live: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Groups of two or more. The one to keep comes first: a frozen one, or else the oldest."""
    groups = defaultdict(list)
    for entry in sorted(live, key=lambda e: (e.status != "frozen", e.id)):
        if entry.kind != "handoff":
            status = "active" if entry.is_frozen else entry.status
            title, body = " ".join(entry.title.casefold().split()), entry.memory.body.split()
            groups[entry.kind, status, entry.memory.private, title, *body].append(entry)
    return (group for group in groups.values() if len(group) > 1)


def folded(keeper: Memory, copy: Memory) -> Memory | None:
    """The keeper with all that the copy adds; None if one memory cannot say both."""
    paths = _paths_for_both(keeper, copy)
    if paths is None:
        return None
    gained: dict[str, Any] = {}
    for name in Memory._fields:
        ours, theirs = getattr(keeper, name), getattr(copy, name)
        if name in _JOINED:
            gained[name] = tuple(dict.fromkeys(ours + theirs))
        elif name in _FILLED and not (ours and theirs):
            gained[name] = ours or theirs
        elif name not in _IMMATERIAL and ours != theirs:
            return None
    gained["depends_on"] = tuple(i for i in gained["depends_on"] if i not in (keeper.id, copy.id))
    return keeper._replace(**gained)._replace(paths=paths)


def _paths_for_both(one: Memory, other: Memory) -> tuple[str, ...] | None:
    """Return paths under which each trigger and example reaches just what it did, if any are."""
    if set(one.paths) == set(other.paths):
        return one.paths
    ours, theirs = ([set(getattr(m, name)) for name in RULE_FIELDS] for m in (one, other))
    has_exclusions = any(memory.paths != memory.places for memory in (one, other))
    if ours != theirs or has_exclusions:
        return None
    # Without paths, a memory is about the whole repository.
    return tuple(dict.fromkeys(one.paths + other.paths)) if one.paths and other.paths else ()


def redirected(referrer: Memory, copy_id: int, keeper_id: int) -> Memory:
    fields: dict[str, Any] = {
        name: tuple(
            dict.fromkeys(keeper_id if i == copy_id else i for i in getattr(referrer, name))
        )
        for name in _REFERENCES
    }
    return referrer._replace(**fields)
