"""Memories that say the same or nearly so, and how they become one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.fields import RULE_FIELDS
from engram_py.model.finding import WARNING, Finding
from engram_py.model.memory import ADVICE_FIELDS, Memory
from engram_py.model.prose import sections
from engram_py.model.remedy import WHY, Remedy, engram
from engram_py.model.rule_places import is_learned_revert
from engram_py.record.similar import key_words
from engram_py.review.commands import edit_command
from engram_py.text.lines import capitalized

_ALIKE = 0.75
_PROBES = 4
_LARGEST_BUCKET = 30
_MOST_COMMAND_CHARACTERS = 700
_BY_HAND = "give one the rules of both with `engram edit` and mark the other superseded"

# The kept memory gains the copy's _JOINED values, and its _FILLED ones where it has none.
_JOINED = ("topics", "paths", "triggers", "against", "fine", "evidence", "depends_on")
_FILLED = (*ADVICE_FIELDS, "pin", "confidence")
# Fields that may differ: they record a file's origin, or keep their effect once superseded.
_IMMATERIAL = (
    *("id", "title", "body", "status", "file_path", "supersedes", "written_after"),
    *("author", "agent", "branch", "commit", "source", "source_id", "source_hash"),
)
_REFERENCES = ("depends_on", "conflicts_with")


def near_duplicates(entries: Sequence[Entry]) -> Iterator[Finding]:
    """Yield similar pairs. To scale, only memories that share a rare word are compared."""
    compared = sorted((e for e in entries if e.kind != "handoff"), key=lambda entry: entry.id)
    words = [key_words(" ".join([e.title, *sections(e.memory.body).values()])) for e in compared]
    holders = Counter(word for held in words for word in held)
    buckets = defaultdict(list)
    for number, held in enumerate(words):
        shared = sorted((holders[word], word) for word in held if holders[word] > 1)
        for _, word in shared[:_PROBES]:
            buckets[word].append(number)
    pairs = {p for bucket in buckets.values() for p in combinations(bucket[:_LARGEST_BUCKET], 2)}
    reported = set()
    for first, second in sorted(pairs):
        older, newer = compared[first], compared[second]
        alike = len(words[first] & words[second]) >= _ALIKE * len(words[first] | words[second])
        linked = older.id in newer.memory.cited_ids or older.id in newer.standing.rivals
        if alike and not linked and older.kind == newer.kind and second not in reported:
            if _are_different_reverts(older.memory, newer.memory):
                continue
            reported.add(second)
            message = f"{named(newer.memory)} is worded much like {named(older.memory)}"
            hint, remedies = _keep_one(older, newer)
            ids = (older.id, newer.id)
            yield Finding(
                "near-duplicate", WARNING, message, hint, newer.file_path, 1, ids, remedies
            )


def _are_different_reverts(one: Memory, other: Memory) -> bool:
    """Whether both are learned reverts with different examples. Their prose is mostly template."""
    are_reverts = is_learned_revert(one) and is_learned_revert(other)
    return are_reverts and set(one.against) != set(other.against)


def _keep_one(older: Entry, newer: Entry) -> tuple[str, tuple[Remedy, ...]]:
    pairs = ((older, newer), (newer, older))
    remedies = {keeper.id: way for keeper, other in pairs if (way := _keeping(keeper, other))}
    ways = [f"keep #{keeper} with {remedy}" for keeper, remedy in remedies.items()]
    # A command that was cut short would lose rules, so a long one is left out whole.
    if sum(map(len, ways)) > _MOST_COMMAND_CHARACTERS:
        shortest = min(ways, key=len)
        ways = [shortest if len(shortest) <= _MOST_COMMAND_CHARACTERS else _BY_HAND]
    offered = "".join(f"{way}, or " for way in ways)
    return capitalized(f"{offered}record one that supersedes both."), tuple(remedies.values())


def _keeping(keeper: Entry, other: Entry) -> Remedy | None:
    """The commands that retire the other and keep its rules, if any can."""
    rules = {name: getattr(other.memory, name) for name in ("paths", *RULE_FIELDS)}
    joined = folded(keeper.memory, keeper.memory._replace(**rules))
    if not joined or other.status == "frozen" or keeper.memory.private > other.memory.private:
        return None
    edit = edit_command(keeper, joined)
    if edit.commands and keeper.status == "frozen":
        return None
    return edit.then(engram("mark", other.id, "superseded", *WHY))


def same_words(live: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Return groups of identical wording. The one to keep, frozen or else oldest, comes first."""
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
