"""The words that an intent and a memory share, weighed by their place and their rarity."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from engram_py.guard.evidence.intent import COMMAND, EDIT, SENTENCE, Intent
from engram_py.guard.evidence.subject import Subject
from engram_py.guard.evidence.vocabulary import is_everyday, split_words, stem

# The weight of shared words that makes a memory bear on each form of action.
_NEEDED = {SENTENCE: 1.3, COMMAND: 1.45, EDIT: 1.7}
_EVERYDAY = 0.25
_CONTEXT = 0.7
_RELATED = 0.8
_PAIR = 0.6
_WHOLE_TITLE = 0.5
_NO_TITLE_WORD = 0.85
_ONE_WORD = 0.6
# In a small store every word is rare by count, so rarity is judged as if it held this many.
_SMALLEST_STORE = 40


class Rarity:
    """From 1 for a word or phrase that one memory holds, towards 0 for one that all hold."""

    def __init__(self, total: int, holders: Callable[[str], int]) -> None:
        self._total = max(total, _SMALLEST_STORE)
        self._holders = holders
        self._known: dict[str, float] = {}
        self._around = ""

    def amid(self, text: str) -> "Rarity":
        """A view in which a single word that `text` holds is an everyday one."""
        view = Rarity(self._total, self._holders)
        view._known, view._around = self._known, text
        return view

    def __call__(self, *words: str) -> float:
        phrase = " ".join(words)
        if self._around and len(words) == 1 and stem(phrase) in self._around:
            return _EVERYDAY
        if phrase not in self._known:
            if all(map(is_everyday, words)):
                self._known[phrase] = _EVERYDAY
            else:
                share = self._total / max(1, self._holders(phrase))
                self._known[phrase] = math.log(1 + share) / math.log(1 + self._total)
        return self._known[phrase]


def overlap(intent: Intent, subject: Subject, rarity: Rarity) -> tuple[float, list[str]]:
    """A strength, where 1 is enough, and the words."""
    found = _weighed(intent.words, subject, rarity, 1.0)
    # Near-synonyms alone meet by chance, so they only add to a word that is really shared.
    shares_a_word = any(rarity(word) != _EVERYDAY for _, word in found.values())
    for word, others in intent.related.items() if shares_a_word else ():
        meant = _weighed(others, subject, rarity, _RELATED)
        if stem(word) not in found and (fresh := meant.keys() - found.keys()):
            best = max(fresh, key=lambda root: meant[root])
            found[best] = meant[best]
    if not found:
        return 0, []
    in_title = sum(rarity(found[root][1]) != _EVERYDAY for root in subject.heading & found.keys())
    found = _weighed(intent.context, subject, rarity, _CONTEXT) | found
    total = sum(value for value, _ in found.values())
    pairs = {(stem(a), stem(b)): (a, b) for a, b in pairwise(intent.words) if a != b}
    for pair in pairs.keys() & subject.pairs.keys():
        total += _PAIR * subject.pairs[pair] * rarity(*pairs[pair])
    telling = [word for _, word in found.values() if rarity(word) != _EVERYDAY]
    names = (split_words(name) for name in intent.identifiers.values() if name.isalnum())
    is_one_name = any(set(parts).issuperset(telling) for parts in names)
    total *= _ONE_WORD if len(telling) < 2 or is_one_name else 1
    total *= (
        1 + _WHOLE_TITLE * (in_title / len(subject.heading)) ** 2 if in_title else _NO_TITLE_WORD
    )
    return round(total / _NEEDED[intent.form], 6), telling or [word for _, word in found.values()]


def _weighed(
    words: Sequence[str], subject: Subject, rarity: Rarity, share: float
) -> dict[str, tuple[float, str]]:
    return {
        stem(word): (share * subject.words[stem(word)] * rarity(word), word)
        for word in words
        if stem(word) in subject.words
    }
