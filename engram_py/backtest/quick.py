"""As much of a backtest as a write can wait for."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar
from zlib import crc32

from engram_py.backtest.files import tree_files
from engram_py.backtest.history import small_commits, stops_in
from engram_py.backtest.tree import line_triggers, matching_lines
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.paths import in_scope
from engram_py.model.triggers import EDIT_TYPES, Trigger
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


def reaches(
    repository: Repository, written: Sequence[Memory], proposed: Sequence[Memory], start: float
) -> dict[Rule, Reach]:
    """`start` is the `time.monotonic()` from which the time allowed is counted.

    A trigger of `proposed` need only pass or fail, so its lines are counted until they are many.
    """
    memories = [*written, *proposed]
    lines, files, unfinished = _in_tree(repository, memories, set(proposed), start + _TREE_SECONDS)
    stops, tested = _in_history(repository, memories, start + _ALL_SECONDS)
    return {
        rule: Reach(lines[rule], files[rule], rule not in unfinished, stops[rule], tested)
        for rule in ((memory, trigger) for memory in memories for trigger in memory.triggers)
    }


def _in_tree(
    repository: Repository, memories: Sequence[Memory], proposed: set[Memory], deadline: float
) -> tuple[Counter[Rule], Counter[Rule], set[Rule]]:
    """Lines, files, and the rules that were not tried on every file."""
    sought = {
        (memory, trigger): _words_needed(trigger)
        for memory in memories
        for trigger in line_triggers(memory)
    }
    # Shuffled, the same way each time, so that the files read in time are a fair sample.
    paths = sorted(tree_files(repository), key=lambda p: crc32(p.encode())) if sought else []
    lines: Counter[Rule] = Counter()
    files: Counter[Rule] = Counter()
    unfinished = set()
    unread = len(paths)
    for path in _until(deadline, paths, _LEAST_FILES):
        unread -= 1
        for rule in _may_fire(repository, path, sought):
            memory, trigger = rule
            alone = memory._replace(triggers=(trigger,))
            count = len(matching_lines(repository, [alone], [path])[0])
            lines[rule] += count
            files[rule] += count > 0
            if memory in proposed and lines[rule] >= _MANY_LINES:
                unfinished.add(rule)
                del sought[rule]
    return lines, files, unfinished.union(sought if unread else ())


def _words_needed(trigger: str) -> list[bytes]:
    """What a file must hold to fire it, the likeliest to be missing first."""
    words = Trigger.parse(trigger).clues
    return sorted((word.encode() for word in words if word.isascii()), key=len, reverse=True)


def _may_fire(repository: Repository, path: str, sought: dict[Rule, list[bytes]]) -> list[Rule]:
    """Those whose words the file holds. Looking at bytes is much quicker than decoding them."""
    # Many rules share their paths.
    covering = {paths for paths in {memory.paths for memory, _ in sought} if in_scope(paths, path)}
    applying = [
        ((memory, trigger), words)
        for (memory, trigger), words in sought.items()
        if memory.paths in covering or Trigger.parse(trigger).type == "package"
    ]
    if not applying:
        return []
    try:
        data = read_regular_file(f"{repository.root}/{path}", _LARGEST_FILE + 1)
    except (UnreadableFile, OSError):
        return []
    if len(data) > _LARGEST_FILE:
        return []
    lowered = data.lower().replace(b"\0", b"")  # UTF-16 puts a zero beside each letter
    return [rule for rule, words in applying if all(map(lowered.__contains__, words))]


def _in_history(
    repository: Repository, memories: Sequence[Memory], deadline: float
) -> tuple[Counter[Rule], int]:
    """Commits stopped, and how many were tried."""
    stops: Counter[Rule] = Counter()
    tested = 0
    types = {Trigger.parse(trigger).type for memory in memories for trigger in memory.triggers}
    if types.isdisjoint(EDIT_TYPES):
        return stops, tested
    with logged(repository, "trying rules on history", EngramError):  # the write still stands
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
