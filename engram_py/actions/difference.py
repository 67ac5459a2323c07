"""What a change adds and takes away, by line. Every check of a rule goes by this.

A line that was only moved, requoted, respaced or rewrapped is neither. Lines count from 0.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from functools import cached_property
from itertools import accumulate

_ONE_QUOTE = str.maketrans("'", '"')
# What a formatter adds and drops when it wraps a statement.
_WRAPPING = str.maketrans("", "", ",;()\\")
_MOST_PLACES, _MOST_WRAPPED_LINES = 50, 200
# Past this many, a file was rewritten, and telling wrapped lines apart would take too long.
_MOST_LISTED_EXACTLY = 500


def line_key(line: str) -> str:
    """Return a key that is equal for lines that differ only in formatting."""
    return "".join(line.split()).translate(_ONE_QUOTE).rstrip(",;")


class Difference:
    def __init__(self, before: str, after: str) -> None:
        self._old, self._new = _Side(before), _Side(after)
        old, new = self._old.lines, self._new.lines
        start, end, shortest = 0, 0, min(len(old), len(new))
        while start < shortest and old[start] == new[start]:
            start += 1
        while start + end < shortest and old[-1 - end] == new[-1 - end]:
            end += 1
        self._start = start
        self._gone = dict.fromkeys(range(start, len(old) - end))
        self._added = dict.fromkeys(range(start, len(new) - end))
        self._origins: dict[int, int] = {}
        # Lines with the same neighbours pair first, so that of two copies the new one is left.
        for above, below in ((1, 1), (1, 0), (0, 1), (0, 0)):
            if self._gone and self._added:
                self._pair(above, below)

    def _pair(self, above: int, below: int) -> None:
        unpaired: defaultdict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for line in self._gone:
            unpaired[self._old.context(line, above, below)].append(line)
        for line in list(self._added):
            if twins := unpaired.get(self._new.context(line, above, below)):
                self._origins[line] = twins.popleft()
                del self._added[line], self._gone[self._origins[line]]

    def is_new(self, line: int) -> bool:
        return line in self._added and not self._new.was_rewrapped(line, self._old)

    def is_gone(self, old_line: int) -> bool:
        return old_line in self._gone and not self._old.was_rewrapped(old_line, self._new)

    def origin(self, line: int) -> int | None:
        """Where the line stood before; None if it is new or was rewrapped."""
        if line in self._added:
            return None
        grown = len(self._new.lines) - len(self._old.lines)
        return self._origins.get(line, line if line < self._start else line - grown)

    @cached_property
    def added(self) -> dict[int, str]:
        is_exact = len(self._added) <= _MOST_LISTED_EXACTLY
        return {n: self._new.lines[n] for n in self._added if not is_exact or self.is_new(n)}

    @cached_property
    def removed(self) -> dict[int, str]:
        is_exact = len(self._gone) <= _MOST_LISTED_EXACTLY
        return {n: self._old.lines[n] for n in self._gone if not is_exact or self.is_gone(n)}


class _Side:
    def __init__(self, text: str) -> None:
        self.lines = text.removesuffix("\n").split("\n") if text else []

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(line_key, self.lines))

    def context(self, line: int, above: int, below: int) -> tuple[str, ...]:
        keys = self._keys
        previous = keys[line - 1] if above and line else ""
        return previous, keys[line], "".join(keys[line + 1 : line + 1 + below])

    @cached_property
    def _pieces(self) -> list[str]:
        return [key.translate(_WRAPPING) for key in self._keys]

    @cached_property
    def _joined(self) -> str:
        return "".join(self._pieces)

    @cached_property
    def _starts(self) -> list[int]:
        """Where each line begins in the joined text, and where the last one ends."""
        return [0, *accumulate(map(len, self._pieces))]

    def _starts_a_line(self, offset: int) -> bool:
        return offset >= 0 and self._starts[bisect_right(self._starts, offset) - 1] == offset

    def _lines_between(self, start: int, end: int) -> int:
        return bisect_right(self._starts, end) - bisect_right(self._starts, start)

    def was_rewrapped(self, line: int, other: "_Side") -> bool:
        """Whether it is in a run of whole lines that the other side has too, broken elsewhere."""
        if not other.lines or not (piece := self._pieces[line]):
            return False
        place = -1
        for _ in range(_MOST_PLACES):
            if (place := other._joined.find(piece, place + 1)) < 0:
                break
            shift = place - self._starts[line]
            upwards = self._starts[max(0, line - _MOST_WRAPPED_LINES) : line + 1][::-1]
            downwards = self._starts[line + 1 : line + _MOST_WRAPPED_LINES]
            start = next((at for at in upwards if other._starts_a_line(at + shift)), None)
            end = next((at for at in downwards if other._starts_a_line(at + shift)), None)
            if start is None or end is None:
                continue
            run = self._joined[start:end]
            spans = (
                self._lines_between(start, end),
                other._lines_between(start + shift, end + shift),
            )
            if spans != (1, 1) and other._joined.startswith(run, start + shift):
                return self._joined.count(run) <= other._joined.count(run)
        return False
