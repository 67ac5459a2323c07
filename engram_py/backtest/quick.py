"""As much of a backtest as a write can wait for."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from engram_py.backtest.files import files_holding
from engram_py.backtest.history import small_commits, stopped_by
from engram_py.backtest.tree import clues, matching_lines
from engram_py.git.command import GitFailed
from engram_py.git.repository import Repository
from engram_py.model.memory import Memory

T = TypeVar("T")
# Counted from the start, for all the memories of one write together.
_TREE_SECONDS, _ALL_SECONDS = 0.45, 0.65
# These are read however slow the machine, so that a small project always gets the same answer.
_LEAST_FILES, _LEAST_COMMITS = 300, 10
_MOST_COMMITS = 30
# A few old offenders are why a rule gets written. More suggest that it matches ordinary work.
_MANY_LINES, _MANY_COMMITS = 10, 3


class Reach(NamedTuple):
    """How much one trigger matches."""

    lines: int
    files: int
    # False if time ran out, and there may be more lines.
    is_whole: bool
    commits: int
    commits_tested: int

    @property
    def fills_tree(self) -> bool:
        return self.lines >= _MANY_LINES

    @property
    def fills_history(self) -> bool:
        return self.commits >= _MANY_COMMITS


def reaches(repository: Repository, memories: Sequence[Memory]) -> dict[tuple[Memory, str], Reach]:
    """For each trigger of each memory."""
    start = time.monotonic()
    lines: Counter[tuple[Memory, str]] = Counter()
    files: Counter[tuple[Memory, str]] = Counter()
    paths = files_holding(repository, {clue for m in memories for clue in clues(m).values()})
    files_read = 0
    for path in _until(start + _TREE_SECONDS, paths, _LEAST_FILES):
        found = [(m, line.trigger) for m, line in matching_lines(repository, memories, [path])]
        lines.update(found)
        files.update(set(found))
        files_read += 1

    stops: Counter[tuple[Memory, str]] = Counter()
    commits_tested = 0
    reads_edits = any(not t.startswith("command:") for m in memories for t in m.triggers)
    with suppress(GitFailed):  # damaged history is no reason to fail a write
        commits = small_commits(repository, _MOST_COMMITS) if reads_edits else []
        for commit in _until(start + _ALL_SECONDS, commits, _LEAST_COMMITS):
            for memory, stop in stopped_by(repository, memories, commit):
                stops.update((memory, trigger) for trigger in stop.triggers)
            commits_tested += 1

    found_reaches = {}
    for memory in memories:
        for trigger in memory.triggers:
            key = memory, trigger
            is_whole = files_read == len(paths) or trigger not in clues(memory)
            found_reaches[key] = Reach(lines[key], files[key], is_whole, stops[key], commits_tested)
    return found_reaches


def _until(deadline: float, items: Sequence[T], least: int) -> Iterator[T]:
    for number, item in enumerate(items):
        if number >= least and time.monotonic() > deadline:
            return
        yield item
