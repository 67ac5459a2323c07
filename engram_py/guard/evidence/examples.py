"""Evidence from a memory's `against` and `fine` examples."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.source import OUTRIGHT, Evidence
from engram_py.model.likeness import closest
from engram_py.model.memory import Memory
from engram_py.model.triggers import PROPOSAL, Example
from engram_py.model.words import split_words, stem

# From this likeness a proposal is the example over again, and from the next it is much like it.
_SAME, _MUCH_LIKE = 0.9, 0.6


def examples(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    against, fine = _parsed(profile.entry.memory)
    if not against:
        return
    yield from _by_words(intent, against, fine, rarity)
    bad, example = closest(intent.text, PROPOSAL, against)
    good, _ = closest(intent.text, PROPOSAL, fine)
    if bad > good:
        reason = f"it is like the example {example}"
        yield Evidence("spelt like an example", (bad - good) * bad, reason, "example")
        if bad >= _SAME and set(split_words(example)) <= set(intent.words):
            yield Evidence(OUTRIGHT, reason=reason, basis="example")


def is_fine(intent: Intent, memory: Memory) -> bool:
    bad, good = (closest(intent.text, PROPOSAL, among)[0] for among in _parsed(memory))
    return good >= max(bad, _MUCH_LIKE)


def _parsed(memory: Memory) -> tuple[list[Example], list[Example]]:
    return list(map(Example.parse, memory.against)), list(map(Example.parse, memory.fine))


def _by_words(
    intent: Intent, against: list[Example], fine: list[Example], rarity: Rarity
) -> Iterator[Evidence]:
    """By rare words, whatever the example's form."""
    said = {stem(word): word for word in intent.words}

    def likeness(example: Example) -> float:
        stems = _stems(example.text)
        shared = sum(rarity(said[root]) for root in stems & said.keys())
        return shared / max(1, len(stems) * len(said)) ** 0.5 if shared else 0.0

    best = max(against, key=likeness, default=None)
    pairs = {(stem(a), stem(b)): (a, b) for a, b in pairwise(intent.words)}
    for example in against:
        for pair in pairs.keys() & set(pairwise(map(stem, split_words(example.text)))):
            reason = f"it is like the example {example.text}"
            yield Evidence("word pair of an example", rarity(*pairs[pair]), reason, "example")
    if best:
        reason = f"it is like the example {best.text}"
        yield Evidence("worded like an example", likeness(best), reason, "example")
        telling = frozenset().union(*(_stems(example.text) for example in against))
        telling = telling.difference(*(_stems(example.text) for example in fine))
        weight = sum(rarity(said[root]) ** 2 for root in telling & said.keys())
        yield Evidence("words of the examples", weight**0.5, reason, "example")


@lru_cache(maxsize=512)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, split_words(text)))
