"""Correcting a word that matches nothing, from the words that the store holds."""

from engram_py.cache.index import Index
from engram_py.cache.schema import stem_of


def correction(index: Index, word: str) -> str | None:
    """The stem nearest to the word's: one slip away, or two in a long word."""
    typed = stem_of(word)
    allowed = 2 if len(typed) >= 9 else 1
    near = [
        (slips, -holders, stem)
        for stem, holders in index.stems_starting(typed[0])
        if abs(len(stem) - len(typed)) <= allowed + 1
        and len(set(stem).symmetric_difference(typed)) <= 2 * allowed + 1
        # A slip in the ending keeps the stemmer from taking it off.
        and (slips := min(_slips(stem, typed), _slips(stem, word), _slips(stem + "e", word)))
        <= allowed
    ]
    return min(near)[2] if near else None


def _slips(first: str, second: str) -> int:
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
