"""Finding the files that were renamed or deleted, and their present names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from engram_py.git.command import GitFailed, GitProcess, ask_git, split_records
from engram_py.git.files import tracked_and_untracked_files
from engram_py.git.repository import Repository
from engram_py.text.globs import composed, lookup_keys

_STAGED = ""
# A file that kept less than this percentage of its text may have been split.
_WHOLE = 80
_RECENT_COMMITS = 1000


class Departure(NamedTuple):
    path: str
    # Its commit's place in history, the newest first. What is staged has 0.
    age: int


class _Step(NamedTuple):
    commit: str
    added: set[str]
    deleted: set[str]


class Renames:
    """Reads history once, and has git compare contents only in the commits that matter."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._renames: dict[int, dict[str, list[str]]] = {}

    @cached_property
    def files(self) -> set[str]:
        """The tracked and untracked files, including those that a sparse checkout leaves out."""
        return set(map(composed, tracked_and_untracked_files(self._repository)))

    def departures(self, place: str) -> list[Departure]:
        """Return the renames and deletions of a file, or of a folder's files, newest first."""
        return self._departures.get(place, [])

    def age_of_memory(self, file_path: str, commit: str) -> int | None:
        """Return the age in commits of the memory's `commit` or its file, whichever is older."""
        ages = [self._commit_ages.get(commit[:12]), self.age_of_file(file_path)]
        return max(filter(None, ages), default=None)

    def age_of_file(self, path: str) -> int:
        """Return how many commits ago the file was last added; 0 if it is not committed."""
        return self._arrivals.get(path, 0)

    def follow(self, departure: Departure) -> list[str]:
        """Return the file's present names: none if it was deleted, several if it was split."""
        found = []
        for new in self._renames_at(departure.age).get(departure.path, ()):
            later = [d for d in self.departures(new) if d.path == new and d.age < departure.age]
            onward = self.follow(later[-1]) if later else []
            if onward:
                found += onward
            elif new in self.files:
                found.append(new)
        return list(dict.fromkeys(found))

    @cached_property
    def _steps(self) -> list[_Step]:
        options = ("--name-status", "-z", "--no-renames", "--diff-filter=AD")
        staged = self._listed("diff-index", "--cached", *options, "HEAD", "--")
        logged = self._listed("log", "--format=%H", *options, "HEAD", "--")
        newest_first = ask_git(self._repository, "rev-list", "--date-order", "HEAD", "--") or ""
        commits = newest_first.split()
        steps = {commit: _Step(commit, set(), set()) for commit in (_STAGED, *commits)}
        step, fields = steps[_STAGED], iter([*staged, *logged])
        for field in map(str.strip, fields):
            if field == "A":
                step.added.add(next(fields))
            elif field == "D":
                step.deleted.add(next(fields))
            else:
                step = steps.setdefault(field, _Step(field, set(), set()))
        return list(steps.values())

    @cached_property
    def _commit_ages(self) -> dict[str, int]:
        return {step.commit[:12]: age for age, step in enumerate(self._steps)}

    @cached_property
    def _arrivals(self) -> dict[str, int]:
        oldest_first = reversed(list(enumerate(self._steps)))
        return {path: age for age, step in oldest_first for path in step.added}

    @cached_property
    def _departures(self) -> dict[str, list[Departure]]:
        found = defaultdict(list)
        for age, step in enumerate(self._steps):
            for path in sorted(step.deleted):
                for place in lookup_keys(path):
                    found[place].append(Departure(path, age))
        return found

    def _renames_at(self, age: int) -> dict[str, list[str]]:
        if age not in self._renames:
            step = self._steps[age]
            self._renames[age] = self._renames_in(step) if step.added else {}
        return self._renames[age]

    def _renames_in(self, step: _Step) -> dict[str, list[str]]:
        # Any two empty files are alike, so they count only where nothing else came or went.
        pairs = self._pairs(step, "-M", "--no-rename-empty")
        if len(pairs) < len(step.deleted) == len(step.added):
            with_empty = self._pairs(step, "-M")
            if len(with_empty) == len(step.deleted):
                pairs = with_empty
        renamed = {old: new for _, old, new in pairs}
        renamed |= _moved_along(renamed, step)
        found = {old: [new] for old, new in renamed.items()}
        shrunk = {old for likeness, old, _ in pairs if likeness < _WHOLE}
        unexplained = step.added - set(renamed.values())
        if shrunk and unexplained:
            for _, old, new in self._pairs(step, "-C40%"):
                if old in shrunk and new in unexplained:
                    found[old].append(new)
        return found

    def _pairs(self, step: _Step, *detection: str) -> list[tuple[int, str, str]]:
        """The likeness in percent, the old name and the new."""
        sides = ["diff-tree", "-r", f"{step.commit}^", step.commit]
        if step.commit == _STAGED:
            sides = ["diff-index", "--cached", "HEAD"]
        fields = self._listed(*sides, *detection, "--diff-filter=RC", "--name-status", "-z", "--")
        likeness = [int(status[1:]) for status in fields[::3]]
        return list(zip(likeness, fields[1::3], fields[2::3], strict=True))

    def _listed(self, *arguments: str) -> list[str]:
        return list(map(composed, split_records(ask_git(self._repository, *arguments))))


def _moved_along(renamed: dict[str, str], step: _Step) -> dict[str, str]:
    """Files too short or too changed for git to recognise, which went where their folder went."""
    folders = defaultdict(set)
    for old, new in renamed.items():
        for folder in lookup_keys(old)[1:-1]:
            if new.endswith(tail := old.removeprefix(folder)):
                folders[folder].add(new.removesuffix(tail))
    unexplained = step.added - set(renamed.values())
    found = {}
    for old in step.deleted - renamed.keys():
        # The innermost folder comes last, and so wins.
        for folder in lookup_keys(old)[1:-1]:
            guesses = {new + old.removeprefix(folder) for new in folders.get(folder, ())}
            if len(arrived := guesses & unexplained) == 1:
                found[old] = arrived.pop()
    return found


def lately_emptied(repository: Repository, places: Sequence[str]) -> set[str]:
    """Return the `places` that git tracked until lately. Only recent commits are read."""
    literal = "--literal-pathspecs"
    options = ("--name-only", "-z", "--no-renames", "--diff-filter=D")
    commits = ask_git(repository, "rev-list", f"-{_RECENT_COMMITS}", "HEAD", "--")
    if not commits:
        return set()
    each_commit = ("diff-tree", "--stdin", "-r", "--no-commit-id")
    staging = ("diff-index", "--cached", *options, "HEAD")
    running = [
        GitProcess(repository, literal, *question, "--", *places)
        for question in (("ls-files", "-z"), staging)
    ]
    history = GitProcess(repository, literal, *each_commit, *options, "--", *places)
    try:
        committed = history.output(f"{commits}\n".encode()).decode(errors="replace")
    except GitFailed:
        committed = ""
    held, staged = (split_records(process.answer()) for process in running)
    left = {key for path in (*staged, *split_records(committed)) for key in lookup_keys(path)}
    return left.intersection(places) - {key for path in held for key in lookup_keys(path)}
