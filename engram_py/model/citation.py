"""`file:` evidence, and the fingerprint by which its lines are recognised later."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_FORM = r"file:(.+?)(?::(\d{1,9})(?:-(\d{1,9}))?)?(?:@([0-9a-f]{12}))?"
# Bounds the hashing that one search for moved lines may do.
_MOST_LINES_HASHED = 2_000_000


class Citation(NamedTuple):
    """Lines count from 1; a `first` of 0 cites the whole file."""

    path: str
    first: int = 0
    last: int = 0
    fingerprint: str = ""

    @property
    def place(self) -> str:
        lines = f"{self.first}-{self.last}" if self.last != self.first else f"{self.first}"
        return f"{self.path}:{lines}" if self.first else self.path

    def __str__(self) -> str:
        suffix = f"@{self.fingerprint}" if self.fingerprint else ""
        return f"file:{self.place}{suffix}"

    def taken_from(self, lines: Sequence[str]) -> "Citation | None":
        """Return the citation fingerprinted from a file's `lines`; None if there are too few."""
        if not self.first <= self.last <= len(lines):
            return None
        cited = lines[self.first - 1 : self.last] if self.first else lines
        return self._replace(fingerprint=_fingerprint(cited))

    def found_in(self, lines: Sequence[str]) -> "Citation | None":
        """Where the cited text now stands, taking the nearest if it stands in several places."""
        here = self.taken_from(lines)
        if here and (here == self or not self.fingerprint):
            return self
        if not self.first or not self.fingerprint or self.last < self.first:
            return None
        length = self.last - self.first + 1
        starts = sorted(range(len(lines) - length + 1), key=lambda n: abs(n + 1 - self.first))
        for start in starts[: _MOST_LINES_HASHED // (length + 10)]:
            if _fingerprint(lines[start : start + length]) == self.fingerprint:
                return self._replace(first=start + 1, last=start + length)
        return None

    def followed(self, old: Sequence[str], new: Sequence[str]) -> "Citation | None":
        """The lines of `new` that these lines of `old` became; None if they were deleted."""
        from difflib import SequenceMatcher

        became: list[int] = []
        for how, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            cited = range(max(start, self.first - 1), min(end, self.last))
            if how == "equal":
                became += [number - start + new_start for number in cited]
            elif cited:
                became += [n for n in range(new_start, new_end) if new[n]]
        return Citation(self.path, min(became) + 1, max(became) + 1) if became else None


def parse_citation(evidence: str) -> Citation | None:
    found = re.fullmatch(_FORM, evidence) if evidence.startswith("file:") else None
    if not found:
        return None
    first = int(found[2] or 0)
    return Citation(found[1].strip(), first, int(found[3] or first), found[4] or "")


def lines_of(data: bytes) -> list[str]:
    """Split into lines without trailing whitespace, so CRLF and LF checkouts agree."""
    text = data.decode("utf-8-sig", "surrogateescape")
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")]


def _fingerprint(lines: Sequence[str]) -> str:
    import hashlib

    return hashlib.sha256("\n".join(lines).encode(errors="surrogateescape")).hexdigest()[:12]
