"""The contradictions that a write, a draft or a merge brings."""

from collections.abc import Iterable, Sequence

from engram_py.cache.index import Filter, Index
from engram_py.contradictions.search import involving, looked_up
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry, Standing
from engram_py.model.finding import Finding
from engram_py.model.memory import Memory

_FROZEN = Filter(statuses=["frozen"])


def brought_by(index: Index, file_paths: Iterable[str]) -> list[Finding]:
    """By these files, or by the memories that they put in force."""
    entries = list(index.at(index.rows_of_files(file_paths)).values())
    for change in [e.memory for e in entries if e.kind == "change"]:
        if change.status in ("active", "frozen"):
            entries += index.named_by(change, [change.target])
    return [found.finding() for found in involving(index, entries)]


def frozen_against(index: Index, drafts: Sequence[Memory]) -> list[list[str]]:
    """For each draft, a warning about each frozen memory that it goes against."""
    if not index.rows(_FROZEN, 1):
        return [[] for _ in drafts]
    warnings = []
    for draft in drafts:
        found = looked_up(index, [Entry(draft, Standing(), "active")], _FROZEN)
        frozen = [one.other_than(draft).memory for one in found]
        warnings.append([f"it seems to contradict frozen {named(memory)}" for memory in frozen])
    return warnings
