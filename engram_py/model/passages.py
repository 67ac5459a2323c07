"""The pieces in which a body is embedded."""

from typing import NamedTuple

_WORDS = 120
_MOST_PASSAGES = 40
_MOST_CHARACTERS = 1500


class Likeness(NamedTuple):
    cosine: float
    # Which of the body's passages is closest.
    passage: int


def passages(body: str) -> list[str]:
    """At least one. If you change how they are cut, rename the file in cache/vectors.py."""
    words = body.split(maxsplit=_WORDS * _MOST_PASSAGES)[: _WORDS * _MOST_PASSAGES]
    starts = range(0, len(words), _WORDS)
    return [" ".join(words[n : n + _WORDS])[:_MOST_CHARACTERS] for n in starts] or [""]
