"""Owning the lines between two markers in somebody else's file, and no other byte of it."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.model.errors import EngramError


class BrokenBlock(EngramError):
    """The markers do not pair up, so nobody can tell which lines are ours."""


class MarkedBlock(NamedTuple):
    begin: bytes
    end: bytes

    def read(self, text: bytes) -> list[bytes] | None:
        """The lines between the markers, or None when there is no block."""
        lines = text.splitlines()
        spans = self._spans(lines)
        if not spans:
            return None
        return [line for first, last in spans for line in lines[first + 1 : last]]

    def removed(self, text: bytes) -> bytes:
        """The exact inverse of `placed`."""
        lines = text.splitlines(keepends=True)
        for first, last in reversed(self._spans(lines)):
            if first and not lines[last].endswith(b"\n"):
                lines[first - 1] = lines[first - 1].removesuffix(b"\n").removesuffix(b"\r")
            del lines[first : last + 1]
        return b"".join(lines)

    def placed(self, text: bytes, body: Sequence[bytes], *, after_line: int | None = None) -> bytes:
        """`text` with one block, after so many lines or else at the end."""
        lines = self.removed(text).splitlines(keepends=True)
        newline = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
        block = newline.join([self.begin, *body, self.end])
        head = b"".join(lines[:after_line])
        if head and not head.endswith(b"\n"):
            # Ending as the file did lets `removed` know that this line break is ours.
            block = newline + block
        else:
            block += newline
        return head + block + b"".join(lines)[len(head) :]

    def _spans(self, lines: Sequence[bytes]) -> list[tuple[int, int]]:
        spans = []
        first = None
        for number, line in enumerate(map(bytes.strip, lines)):
            if line == self.begin:
                if first is not None:
                    raise _unpaired(first, self.end)
                first = number
            elif line == self.end:
                if first is None:
                    raise _unpaired(number, self.begin)
                spans.append((first, number))
                first = None
        if first is not None:
            raise _unpaired(first, self.end)
        return spans


def _unpaired(index: int, missing: bytes) -> BrokenBlock:
    return BrokenBlock(
        f"the engram marker on line {index + 1} has no matching `{missing.decode()}`",
        hint="Restore that marker, or delete engram's lines by hand.",
    )
