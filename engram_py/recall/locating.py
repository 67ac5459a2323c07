"""Where a term stands in a text that spells it otherwise, which FTS5 cannot say."""

import re
from collections.abc import Iterable, Iterator, Mapping

from engram_py.model.scripts import PREFIX, UNSPACED, fold_with_origins
from engram_py.model.terms import unspaced_runs

_SPACED_LETTER = rf"[^\W_{UNSPACED}]"


def locate(labels: Mapping[int, str], text: str) -> Iterator[tuple[int, int, int]]:
    """The start and end in `text` of each match, and the key of its term's label."""
    folded, origins = fold_with_origins(text)
    for key, label in labels.items():
        for found in re.finditer(_pattern(label), folded, re.IGNORECASE):
            yield origins[found.start(1)][0], origins[found.end(1) - 1][1], key


def merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Spans that overlap become one, as the letter pairs of an unspaced word do."""
    whole: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if whole and start <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((start, end))
    return whole


def _pattern(label: str) -> str:
    word = re.escape(label.removesuffix("*"))
    if unspaced_runs(label):
        return f"({word})"
    ending = f"{_SPACED_LETTER}*" if label.endswith("*") else ""
    return f"(?<!{_SPACED_LETTER}){PREFIX}({word}{ending})(?!{_SPACED_LETTER})"
