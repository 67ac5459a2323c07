"""What triggers match in the working tree and in recent commits."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar
from zlib import crc32

from engram_py.actions.action import Edit
from engram_py.actions.commits import edits_of
from engram_py.actions.gather import in_store, present_text
from engram_py.git.changes import changes
from engram_py.git.command import GitProcess, ask_git
from engram_py.git.failure_log import logged
from engram_py.git.objects import Objects, reading
from engram_py.git.repository import Repository
from engram_py.guard.backtest.files import tree_files
from engram_py.guard.backtest.results import MatchingLine, StoppedCommit
from engram_py.guard.rules.firing import Setting, Unchecked
from engram_py.guard.rules.matcher import match
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.triggers import EDIT_TYPES, Trigger
from engram_py.recall.resume.written import STAMP_OPENING
from engram_py.store.folder import read_regular_file
from engram_py.text.globs import in_scope
from engram_py.text.lines import counted, one_line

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
_LINE_WIDTH, _MOST_LINES = 200, 20_000
_MOST_FILES, _MOST_BYTES = 50, 2_000_000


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
    """Return each trigger's matches in the working tree, and whether every file was read."""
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
    """Return the words that a file must contain to fire the trigger, longest first."""
    words = Trigger.parse(trigger).clues
    return sorted((word.encode() for word in words if word.isascii()), key=len, reverse=True)


def _may_fire(repository: Repository, path: str, sought: dict[Rule, list[bytes]]) -> list[Rule]:
    """Return the rules whose words the file contains. Searching bytes is quicker than decoding."""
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
    """Return how many commits each trigger would have stopped, and how many were tried."""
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


def line_triggers(memory: Memory) -> tuple[str, ...]:
    """Return the triggers that an existing line can fire, as opposed to a command or an edit."""
    parsed = {written: Trigger.parse(written) for written in memory.triggers}
    return tuple(
        written
        for written, trigger in parsed.items()
        if trigger.type in EDIT_TYPES and trigger.type != "edit" and not trigger.takes_away
    )


def matching_lines(
    repository: Repository, memories: Sequence[Memory], paths: Iterable[str]
) -> tuple[list[tuple[Memory, MatchingLine]], list[Unchecked]]:
    """A line is given once for a memory, with the first of its triggers that it fires."""
    narrowed = {memory._replace(triggers=line_triggers(memory)): memory for memory in memories}
    # A package is forbidden everywhere.
    scopes = {
        () if any("package" in trigger for trigger in memory.triggers) else memory.paths
        for memory in narrowed
        if memory.triggers
    }

    def as_new_files() -> Iterator[Edit]:
        for path in paths:
            text = present_text(repository, path) if any(in_scope(s, path) for s in scopes) else ""
            # A saved briefing quotes the rules.
            if text and "\0" not in text and not text.startswith(STAMP_OPENING):
                yield Edit(path, text)

    found = match(repository, narrowed, as_new_files(), most=_MOST_LINES)
    lines: dict[tuple[str, int, str], tuple[Memory, MatchingLine]] = {}
    for memory, trigger, path, number, text, allowance in found.firings:
        if not allowance:
            line = MatchingLine(trigger, path, number, one_line(text, _LINE_WIDTH))
            lines.setdefault((path, number, memory.file_path), (narrowed[memory], line))
    return [lines[place] for place in sorted(lines)], found.unchecked


class Commit(NamedTuple):
    hash: str
    parent: str
    subject: str


def recent_commits(repository: Repository, most: int) -> list[Commit]:
    """Return the last commits, newest first, without merges, which only repeat other commits."""
    options = ("--no-merges", f"--max-count={most}", "--format=%H%x00%P%x00%s")
    listed = ask_git(repository, "rev-list", *options, "HEAD", "--") or ""
    commits = [Commit(*line.split("\0", 2)) for line in listed.split("\n") if "\0" in line]
    if all(commit.parent for commit in commits):
        return commits
    # The oldest commit of a shallow clone only seems to add every file.
    is_shallow = ask_git(repository, "rev-parse", "--is-shallow-repository") == "true"
    return [commit for commit in commits if commit.parent or not is_shallow]


def small_commits(repository: Repository, most: int) -> list[Commit]:
    """Return the commits among the last `most` that are small enough to read quickly."""
    # A partial clone would go to the network for old versions of files.
    if ask_git(repository, "config", "--get-regexp", r"^remote\..*\.promisor$"):
        return []
    commits = [commit for commit in recent_commits(repository, most) if commit.parent]
    if not commits:
        return []
    asked = "".join(f"{commit.hash}\n" for commit in commits).encode()
    blobs: dict[str, list[str]] = {}
    for line in GitProcess(repository, "diff-tree", "--stdin", "-r").output(asked).splitlines():
        if line.startswith(b":"):  # modes, the old and the new blob, and then the file
            blobs[next(reversed(blobs))] += line.decode(errors="replace").split()[2:4]
        else:
            blobs[line.decode()] = []
    few = {name: ids for name, ids in blobs.items() if len(ids) <= 2 * _MOST_FILES}
    sizes = _sizes(repository, {blob for ids in few.values() for blob in ids})
    small = {name for name, ids in few.items() if sum(sizes.get(b, 0) for b in ids) <= _MOST_BYTES}
    return [commit for commit in commits if commit.hash in small]


def _sizes(repository: Repository, blobs: set[str]) -> dict[str, int]:
    git = GitProcess(repository, "cat-file", "--batch-check=%(objectname) %(objectsize)")
    answers = map(str.split, git.output("\n".join(blobs).encode()).decode().splitlines())
    return {blob: int(size) for blob, size in answers if size.isdigit()}


def stops_in(
    repository: Repository, memories: Sequence[Memory], commits: Iterable[Commit]
) -> Iterator[list[tuple[Memory, StoppedCommit]]]:
    """For each commit in turn, the memories that would have stopped it."""
    with reading(repository) as objects:
        for commit in commits:
            yield list(_stopped_by(objects, memories, commit))


def _stopped_by(
    objects: Objects, memories: Sequence[Memory], commit: Commit
) -> Iterator[tuple[Memory, StoppedCommit]]:
    files = changes(objects.repository, commit.parent or None, commit.hash)
    edits = edits_of(objects, (file for file in files if not in_store(file.path)))
    setting = Setting(lambda: [file.path for file in files])
    firings = match(objects.repository, memories, edits, setting).firings
    for memory in memories:
        if fired := [one for one in firings if one.memory is memory and not one.allowance]:
            triggers = list(dict.fromkeys(firing.trigger for firing in fired))
            path, text = fired[0].path, one_line(fired[0].text, _LINE_WIDTH)
            yield memory, StoppedCommit(commit.hash, commit.subject, triggers, path, text)
