"""The history of one file: when it came, what it held and where it went."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from engram_py.git.command import GitFailed, GitProcess, ask_git, split_records
from engram_py.git.failure_log import logged
from engram_py.git.files import tracked_files, untracked_files
from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR
from engram_py.text.globs import lookup_keys

_MOST_RENAMES = 5
_MOST_VERSIONS = 50
_MOST_CANDIDATES = 200


class Whereabouts:
    """Finds where missing files went. Caches git's answers, so make one for each command."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._moves: dict[str | None, dict[str, str]] = {}
        self._changed: dict[str, list[str]] = {}

    def renamed_to(self, path: str) -> str | None:
        """The present name, if git saw the file or folder renamed in a commit or in the index."""
        for _ in range(_MOST_RENAMES):
            moves = self._moves_in(self._last_commit(path, "D"))
            if path not in moves:
                return None
            path = moves[path]
            if os.path.lexists(self.repository.path(path)):
                return path
        return None

    def likely_homes(self, path: str, memory_file: str) -> list[str]:
        """Files that could hold a lost file's lines where history shows no rename.

        That is after a plain `mv`, or a squash merge of a branch that both made and renamed it.
        """
        namesakes = self._tracked_by_name.get(path.rpartition("/")[2], [])
        commits = (self._last_commit(memory_file, "A"), self._last_commit(path, "D"))
        others = chain(self._untracked, *map(self._changed_in, filter(None, commits)))
        suffix = os.path.splitext(path)[1]
        candidates = chain(namesakes, (other for other in others if other.endswith(suffix)))
        return list(dict.fromkeys(islice(candidates, _MOST_CANDIDATES)))

    def _last_commit(self, path: str, change: str) -> str | None:
        return _last_commit(self.repository, path, change)

    def _moves_in(self, commit: str | None) -> dict[str, str]:
        """Map old names to new for the commit's renames, or the index's if `commit` is None."""
        if commit not in self._moves:
            if commit:
                sides = ["diff-tree", "-r", f"{commit}^", commit]
            else:
                sides = ["diff-index", "--cached", "HEAD"]
            options = ("-M", "--diff-filter=R", "--name-status", "-z", "--")
            fields = _listed(self.repository, *sides, *options)
            self._moves[commit] = _with_folders(zip(fields[1::3], fields[2::3], strict=True))
        return self._moves[commit]

    def _changed_in(self, commit: str) -> list[str]:
        if commit not in self._changed:
            log = ("log", "-1", "--format=", "--name-only", "-z", "--no-renames")
            listed = _listed(self.repository, *log, commit, "--")
            self._changed[commit] = [p for p in listed if not p.startswith(MEMORIES_DIR + "/")]
        return self._changed[commit]

    @cached_property
    def _untracked(self) -> list[str]:
        listed = untracked_files(self.repository)
        return [path for path in listed if not path.startswith(MEMORIES_DIR + "/")]

    @cached_property
    def _tracked_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in tracked_files(self.repository):
            found[path.rpartition("/")[2]].append(path)
        return found


class BulkWhereabouts(Whereabouts):
    """For many paths: reads history once, where `Whereabouts` walks it for each."""

    def _last_commit(self, path: str, change: str) -> str | None:
        return self._last_commits.get((change, path))

    @cached_property
    def _last_commits(self) -> dict[tuple[str, str], str]:
        log = ("log", "--format=%H", "--name-status", "-z", "--diff-filter=AD", "--no-renames")
        fields = iter(_listed(self.repository, *log, "HEAD", "--"))
        found: dict[tuple[str, str], str] = {}
        commit = ""
        for field in map(str.strip, fields):
            if field in ("A", "D"):
                for place in lookup_keys(next(fields)):
                    found.setdefault((field, place), commit)
            else:
                commit = field
        return found


def _with_folders(renames: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map old names to new, adding each folder whose file moved and kept its relative path."""
    moves: dict[str, str] = {}
    for old, new in renames:
        moves[old] = new
        for folder in lookup_keys(old)[1:-1]:
            if new.endswith(tail := old.removeprefix(folder)):
                moves.setdefault(folder, new.removesuffix(tail))
    return moves


def there_when_added(repository: Repository, path: str, others: Sequence[str]) -> list[str]:
    """Return the paths in `others` that existed in the commit which added `path`."""
    return there_at(repository, _last_commit(repository, path, "A") or "", others)


def there_at(repository: Repository, commit: str, paths: Sequence[str]) -> list[str]:
    listing = ("--literal-pathspecs", "ls-tree", "--name-only", "-z")
    # A memory states its own commit, which must not pass for an option.
    return _listed(repository, *listing, commit, "--", *paths) if commit.isalnum() else []


def who_added(repository: Repository, path: str) -> str | None:
    commit = _last_commit(repository, path, "A")
    return ask_git(repository, "log", "-1", "--format=%ae", commit, "--") if commit else None


def versions_of(repository: Repository, path: str) -> Iterator[bytes]:
    """What the file held in its latest commits, newest first."""
    log = ("--literal-pathspecs", "log", f"-{_MOST_VERSIONS}", "--format=%H", "--", path)
    for commit in (ask_git(repository, *log) or "").split():
        with logged(repository, "reading cited lines", GitFailed):
            yield GitProcess(repository, "cat-file", "blob", f"{commit}:{path}").output()


def _last_commit(repository: Repository, path: str, change: str) -> str | None:
    """The newest commit that added (A) or deleted (D) the file, a rename counting as both."""
    log = ("log", "-1", "--format=%H", f"--diff-filter={change}", "--no-renames")
    return ask_git(repository, "--literal-pathspecs", *log, "--", path)


def _listed(repository: Repository, *arguments: str) -> list[str]:
    return split_records(ask_git(repository, *arguments))
