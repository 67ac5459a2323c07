"""As much of a backtest as a write can wait for."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar
from zlib import crc32

from engram_py.backtest.files import tree_files
from engram_py.backtest.history import small_commits, stops_in
from engram_py.backtest.tree import clues, matching_lines
from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.paths import in_scope
from engram_py.store.folder import read_regular_file

T = TypeVar("T")
# A memory and one of its triggers.
Rule = tuple[Memory, str]
# Counted from the start, for all the memories of one write together.
_TREE_SECONDS, _ALL_SECONDS = 0.5, 0.65
# These are read however slow the machine, so that a small project always gets the same answer.
_LEAST_FILES, _LEAST_COMMITS = 100, 5
_LARGEST_FILE = 500_000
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


def reaches(repository: Repository, memories: Sequence[Memory], start: float) -> dict[Rule, Reach]:
    """`start` is the `time.monotonic()` from which the time allowed is counted."""
    lines, files, is_whole = _in_tree(repository, memories, start + _TREE_SECONDS)
    stops, tested = _in_history(repository, memories, start + _ALL_SECONDS)
    found = {}
    for memory in memories:
        for trigger in memory.triggers:
            rule = memory, trigger
            is_counted = is_whole or trigger not in clues(memory)
            found[rule] = Reach(lines[rule], files[rule], is_counted, stops[rule], tested)
    return found


def _in_tree(
    repository: Repository, memories: Sequence[Memory], deadline: float
) -> tuple[Counter[Rule], Counter[Rule], bool]:
    """Lines, files, and whether there was time for every file."""
    sought = {clue for memory in memories for clue in clues(memory).values()}
    letters = [clue.encode() if clue.isascii() else b"" for clue in sought]
    # Shuffled, the same way each time, so that the files read in time are a fair sample.
    paths = sorted(tree_files(repository), key=lambda p: crc32(p.encode())) if sought else []
    lines: Counter[Rule] = Counter()
    files: Counter[Rule] = Counter()
    unread = len(paths)
    for path in _until(deadline, paths, _LEAST_FILES):
        unread -= 1
        if any(_applies(m, path) for m in memories) and _may_hold(repository, path, letters):
            found = [(m, line.trigger) for m, line in matching_lines(repository, memories, [path])]
            lines.update(found)
            files.update(set(found))
    return lines, files, not unread


def _applies(memory: Memory, path: str) -> bool:
    return in_scope(memory.paths, path) or any(t.startswith("package:") for t in memory.triggers)


def _may_hold(repository: Repository, path: str, letters: Sequence[bytes]) -> bool:
    """Looking at bytes is several times quicker than decoding them."""
    try:
        data = read_regular_file(f"{repository.root}/{path}", _LARGEST_FILE + 1)
    except (UnreadableFile, OSError):
        return False
    if len(data) > _LARGEST_FILE:
        return False
    lowered = data.lower().replace(b"\0", b"")  # UTF-16 puts a zero beside each letter
    return any(clue in lowered for clue in letters)


def _in_history(
    repository: Repository, memories: Sequence[Memory], deadline: float
) -> tuple[Counter[Rule], int]:
    """Commits stopped, and how many were tried."""
    stops: Counter[Rule] = Counter()
    tested = 0
    if all(t.startswith("command:") for memory in memories for t in memory.triggers):
        return stops, tested
    with suppress(EngramError):  # damaged history is no reason to fail a write
        commits = _until(deadline, small_commits(repository, _MOST_COMMITS), _LEAST_COMMITS)
        for stopped in stops_in(repository, memories, commits):
            stops.update((memory, t) for memory, stop in stopped for t in stop.triggers)
            tested += 1
    return stops, tested


def _until(deadline: float, items: Sequence[T], least: int) -> Iterator[T]:
    for number, item in enumerate(items):
        if number >= least and time.monotonic() > deadline:
            return
        yield item
