"""The history of one file: when it came, what it held and where it went."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from engram_py.git.command import GitFailed, GitProcess, ask_git, split_records
from engram_py.git.repository import Repository

_MOST_RENAMES = 5
_MOST_VERSIONS = 50
_MOST_CANDIDATES = 200


def renamed_to(repository: Repository, path: str) -> str | None:
    """The present name, if git saw the file renamed in a commit or in the index."""
    for _ in range(_MOST_RENAMES):
        commit = _last_commit(repository, path, "D")
        sides = (
            ("diff-tree", "-r", f"{commit}^", commit)
            if commit
            else ("diff-index", "--cached", "HEAD")
        )
        listed = ask_git(repository, *sides, "-M", "--diff-filter=R", "--name-status", "-z")
        fields = split_records(listed)
        moves = dict(zip(fields[1::3], fields[2::3], strict=False))
        # A folder has moved if the files in it have.
        inside = [(old, new) for old, new in moves.items() if old.startswith(path + "/")]
        if path in moves:
            path = moves[path]
        elif inside and inside[0][1].endswith(tail := inside[0][0][len(path) :]):
            path = inside[0][1].removesuffix(tail)
        else:
            return None
        if os.path.lexists(repository.path(path)):
            return path
    return None


def likely_homes(repository: Repository, path: str, memory_file: str) -> list[str]:
    """Files that could hold a lost file's lines where history shows no rename.

    That is after a plain `mv`, or a squash merge of a branch that both made and renamed it.
    """
    name, suffix = path.rpartition("/")[2], os.path.splitext(path)[1]
    loose = _listed(repository, "ls-files", "-z", "--others", "--exclude-standard")
    namesakes = [
        p for p in _listed(repository, "ls-files", "-z") if p.endswith(f"/{name}") or p == name
    ]
    companions = []
    for file, change in ((memory_file, "A"), (path, "D")):
        log = ("log", "-1", "--format=", "--name-only", "-z", "--no-renames")
        commit = _last_commit(repository, file, change)
        companions += _listed(repository, *log, commit, "--") if commit else []
    others = [other for other in (*loose, *companions) if other.endswith(suffix)]
    return list(dict.fromkeys(namesakes + others))[:_MOST_CANDIDATES]


def there_when_added(repository: Repository, path: str, others: Sequence[str]) -> list[str]:
    """Those of `others` that were in the commit which added `path`."""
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
        with suppress(GitFailed):
            yield GitProcess(repository, "cat-file", "blob", f"{commit}:{path}").output()


def _last_commit(repository: Repository, path: str, change: str) -> str | None:
    """The newest commit that added (A) or deleted (D) the file, a rename counting as both."""
    log = ("log", "-1", "--format=%H", f"--diff-filter={change}", "--no-renames")
    return ask_git(repository, "--literal-pathspecs", *log, "--", path)


def _listed(repository: Repository, *arguments: str) -> list[str]:
    return split_records(ask_git(repository, *arguments))
