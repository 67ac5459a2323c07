"""Running a rule's regular expression, which may be untrusted, within a time limit."""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

_SECONDS, _FEWEST_SECONDS = 0.5, 0.001
# So that a quick pattern may read a file of any length.
_SECONDS_A_LINE = 2e-5


class Unreadable(Exception):
    """A rule could not be judged. The message says why."""


class Regexes:
    """Runs patterns with a timeout that halves whenever one hits it, to bound the total time."""

    def __init__(self) -> None:
        self._seconds = _SECONDS

    def spans(
        self, pattern: str, lines: Sequence[str], numbers: Iterable[int]
    ) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Yield each line number in `numbers` that matches, with the spans of its matches."""
        compiled, left = None, self._seconds
        for number in numbers:
            compiled = compiled or _compiled(pattern)
            started = time.process_time()
            try:
                spans = [found.span() for found in compiled.finditer(lines[number], timeout=left)]
                left += _SECONDS_A_LINE - (time.process_time() - started)
            except TimeoutError:
                left = 0
            if left <= 0:
                self._seconds = max(self._seconds / 2, _FEWEST_SECONDS)
                raise Unreadable("its pattern ran out of time")
            if spans:
                yield number, spans

    def finds(self, pattern: str, line: str) -> bool:
        return any(self.spans(pattern, [line], [0]))


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    import regex

    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise Unreadable(f"its pattern is malformed: {error}") from None
