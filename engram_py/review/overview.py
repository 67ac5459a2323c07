"""The whole shared store at once, for `engram view`."""

from typing import NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.review.diff import Diff


class Overview(NamedTuple):
    name: str
    branch: str | None
    # Newest first, changes included.
    entries: list[Entry]
    findings: list[Finding]
    # None when there is no base to compare with.
    diff: Diff | None
