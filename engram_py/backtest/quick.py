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
from engram_py.model.text import counted
from engram_py.model.triggers import EDIT_TYPES, Trigger
from engram_py.store.folder import read_regular_file

T = TypeVar("T")
# A memory and one of its triggers.
Rule = tuple[Memory, str]
_SHARE_FOR_THE_TREE = 0.6
# These are read however slow the machine, so that a small project always gets the same answer.
_LEAST_FILES, _LEAST_COMMITS = 100, 5
_LARGEST_FILE = 500_000
_MOST_COMMITS = 30
# A few old offenders are why a rule gets written. More suggest that it matches ordinary work.
_MANY_LINES, _MANY_COMMITS = 10, 3


class Reach(NamedTuple):
    """How much one trigger matches."""

    lines: int = 0
    files: int = 0
    # One of those lines, with its place.
    sample: str = ""
    # False if time ran out, and there may be more lines.
    is_whole: bool = True
    commits: int = 0
    commits_tested: int = 0

    def __str__(self) -> str:
        lines = counted(self.lines, "line") + ("" if self.is_whole else " of the files tried")
        commits = f"{self.commits} of {counted(self.commits_tested, 'recent commit')}"
        return f"matches {commits}, and {lines}" + (f", as in {self.sample}" if self.sample else "")

    @property
    def fills_tree(self) -> bool:
        return self.lines >= _MANY_LINES

    @property
    def fills_history(self) -> bool:
        return self.commits >= _MANY_COMMITS


def reaches(
    repository: Repository,
    memories: Sequence[Memory],
    seconds: float = 0.65,
    commits: int = _MOST_COMMITS,
) -> dict[Rule, Reach]:
    start = time.monotonic()
    found, is_whole = _in_tree(repository, memories, start + seconds * _SHARE_FOR_THE_TREE)
    stops, tested = _in_history(repository, memories, start + seconds, commits)
    return {
        rule: found.get(rule, Reach())._replace(
            is_whole=is_whole, commits=stops[rule], commits_tested=tested
        )
        for rule in ((memory, trigger) for memory in memories for trigger in memory.triggers)
    }


def _in_tree(
    repository: Repository, memories: Sequence[Memory], deadline: float
) -> tuple[dict[Rule, Reach], bool]:
    """Also returns whether every file was read."""
    sought = {
        (memory, trigger): _words_needed(trigger)
        for memory in memories
        for trigger in line_triggers(memory)
    }
    # Shuffled, the same way each time, so that the files read in time are a fair sample.
    paths = sorted(tree_files(repository), key=lambda p: crc32(p.encode())) if sought else []
    found: dict[Rule, Reach] = {}
    unread = len(paths)
    for path in _until(deadline, paths, _LEAST_FILES):
        unread -= 1
        for rule in _may_fire(repository, path, sought):
            memory, trigger = rule
            alone = memory._replace(triggers=(trigger,))
            if lines := matching_lines(repository, [alone], [path])[0]:
                first = lines[0][1]
                so_far = found.get(rule) or Reach(sample=f"{path}:{first.line}: {first.text}")
                found[rule] = so_far._replace(
                    lines=so_far.lines + len(lines), files=so_far.files + 1
                )
    return found, not unread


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
    repository: Repository, memories: Sequence[Memory], deadline: float, most: int
) -> tuple[Counter[Rule], int]:
    """Commits stopped, and how many were tried."""
    stops: Counter[Rule] = Counter()
    tested = 0
    types = {Trigger.parse(trigger).type for memory in memories for trigger in memory.triggers}
    if types.isdisjoint(EDIT_TYPES):
        return stops, tested
    with logged(repository, "trying rules on history", EngramError):  # the write still stands
        commits = _until(deadline, small_commits(repository, most), _LEAST_COMMITS)
        for stopped in stops_in(repository, memories, commits):
            stops.update((memory, t) for memory, stop in stopped for t in stop.triggers)
            tested += 1
    return stops, tested


def _until(deadline: float, items: Sequence[T], least: int) -> Iterator[T]:
    for number, item in enumerate(items):
        if number >= least and time.monotonic() > deadline:
            return
        yield item
