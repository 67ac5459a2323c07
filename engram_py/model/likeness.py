"""How nearly a line or a command repeats an example."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from engram_py.model.triggers import Example
from engram_py.text.words import content_stems, tokens

_LEAST_NAMES_HELD = 4


def closest(line: str, form: str, examples: Iterable[Example]) -> tuple[float, str]:
    """Return the likeness, from 0 to 1, of the nearest line of this form, and that line."""
    found = [
        (max(_overlap(line, part), _share_held(line, part)), part)
        for example in examples
        if example.form == form
        for part in example.text.split("\n")
        if _marks(part)
    ]
    return max(found, default=(0.0, ""))


def _overlap(line: str, example: str) -> float:
    marks, other = _marks(line), _marks(example)
    return 2 * len(marks & other) / (len(marks) + len(other))


def _share_held(line: str, example: str) -> float:
    """Return the share of the example's names in the line, since real code is often longer."""
    names = set(content_stems(example))
    held = names.intersection(content_stems(line))
    return len(held) / len(names) if len(held) >= _LEAST_NAMES_HELD else 0.0


def lookup_words(example: str) -> list[str]:
    """A line that nearly repeats the example has one of its three longest words."""
    return sorted(sorted(set(re.findall(r"[^\W_]+", example.lower()))), key=len)[-3:]


@lru_cache(maxsize=2048)
def _marks(line: str) -> frozenset[object]:
    """Return the line's word tokens and its pairs of adjacent tokens."""
    said = tokens(line.lower().rstrip(". "))
    return frozenset((*(token for token in said if token[-1].isalnum()), *pairwise(said)))
