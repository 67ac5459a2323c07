"""Memories that say nearly the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.fields import RULE_FIELDS
from engram_py.model.finding import WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.model.remedy import WHY, Remedy, engram
from engram_py.model.rule_places import is_learned_revert
from engram_py.model.text import capitalized
from engram_py.record.similar import key_words
from engram_py.review.commands import edit_command
from engram_py.review.folding import folded

_ALIKE = 0.75
_PROBES = 4
_LARGEST_BUCKET = 30
_MOST_COMMAND_CHARACTERS = 700
_BY_HAND = "give one the rules of both with `engram edit` and mark the other superseded"


def near_duplicates(entries: Sequence[Entry]) -> Iterator[Finding]:
    """Compares only memories that share one of their rarest words, so it grows with the store."""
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
    """Most of their words are the form that `learn` fills in, so their lines tell them apart."""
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
