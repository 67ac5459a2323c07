"""Memories that say nearly the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.prose import sections
from engram_py.record.similar import key_words

_ALIKE = 0.75
_PROBES = 4
_LARGEST_BUCKET = 30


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
            reported.add(second)
            message = f"{named(newer.memory)} says much the same as {named(older.memory)}"
            hint = "Drop one with `engram forget`, or record one that supersedes both."
            yield Finding(
                "near-duplicate", WARNING, message, hint, newer.file_path, 1, (older.id, newer.id)
            )
