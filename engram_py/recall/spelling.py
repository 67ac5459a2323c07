"""Correcting a word that matches nothing, from the words that the store holds."""

from engram_py.cache.index import Index
from engram_py.cache.schema import stem_of

_LONG_WORD = 9


def correction(index: Index, word: str) -> str | None:
    """The stem nearest to the word's: one typo away, or two in a long word."""
    typed = stem_of(word)
    allowed = 2 if len(typed) >= _LONG_WORD else 1
    near = []
    for stem, holders in index.stems_starting(typed[0]):
        if not _could_be_near(stem, typed, allowed):
            continue
        # A typo in the ending keeps the stemmer from taking it off.
        distance = min(_distance(stem, typed), _distance(stem, word), _distance(stem + "e", word))
        if distance <= allowed:
            near.append((distance, -holders, stem))
    return min(near)[2] if near else None


def _could_be_near(stem: str, typed: str, allowed: int) -> bool:
    """A quick test, which spares most stems the edit distance."""
    if abs(len(stem) - len(typed)) > allowed + 1:
        return False
    return len(set(stem).symmetric_difference(typed)) <= 2 * allowed + 1


def _distance(first: str, second: str) -> int:
    """Letters added, dropped, changed or swapped (optimal string alignment)."""
    earlier: list[int] = []
    previous = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        row = [i]
        for j, b in enumerate(second, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (a != b)))
            if i > 1 and j > 1 and a == second[j - 2] and b == first[i - 2]:
                row[-1] = min(row[-1], earlier[j - 2] + 1)
        earlier, previous = previous, row
    return previous[-1]
