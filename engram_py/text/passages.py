"""The pieces in which a body is embedded."""

import re
from typing import NamedTuple

from engram_py.text.scripts import UNSPACED

# Raise this when passages are cut differently, so that stored vectors are made again.
CUT_REVISION = 2
_WORDS = 120
_MOST_PASSAGES = 40
_MOST_CHARACTERS = 1500
# Where no spaces are written, two characters count as a word.
_WORD = rf"[{UNSPACED}]{{1,2}}|[^ {UNSPACED}]{{1,{_MOST_CHARACTERS}}}"


class Likeness(NamedTuple):
    cosine: float
    # Which of the body's passages is closest.
    passage: int


def passages(body: str) -> list[str]:
    """Split the body into passages to embed. Always returns at least one."""
    text = " ".join(body.split())
    cut: list[str] = []
    start = words = 0
    for word in re.finditer(_WORD, text):
        if words == _WORDS or (words and word.end() - start > _MOST_CHARACTERS):
            cut.append(text[start : word.start()].rstrip())
            if len(cut) == _MOST_PASSAGES:
                return cut
            start, words = word.start(), 0
        words += 1
    return [*cut, text[start:]]
