"""Other words for what a sentence says, since people rarely repeat a memory's own."""

import os
from collections.abc import Iterable
from functools import cache

from engram_py.guard.evidence.vocabulary import is_everyday, stem

_MOST_LOOKED_UP = 60


def related_words(words: Iterable[str]) -> dict[str, list[str]]:
    found = {}
    for word in list(dict.fromkeys(words))[:_MOST_LOOKED_UP]:
        if not is_everyday(word):
            root = stem(word)
            # A substring test first, so that only a few groups are ever stemmed.
            groups = (line.split() for line in _lines() if root[:-1] in line)
            found[word] = [
                other
                for group in groups
                if any(other[0] == root[0] and stem(other) == root for other in group)
                for other in group
                if other != word and not is_everyday(other)
            ]
    return found


@cache
def _lines() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "thesaurus.txt"), encoding="utf-8") as file:
        return [line for line in file if not line.startswith("#")]
