"""Reading other commits' memories: with pygit2, and with git where pygit2 cannot."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, Any, NamedTuple

from engram_py.git.command import (
    GitFailed,
    GitProcess,
    UnreadableContent,
    ask_git,
    run_git,
    split_records,
)
from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR

_REGULAR_MODES = (0o100644, 0o100755)
# Otherwise git holds all of a large blob in memory, and maps all of its pack.
_FRUGAL = (
    *("-c", "core.bigFileThreshold=2m", "-c", "core.packedGitWindowSize=4m"),
    *("-c", "core.packedGitLimit=16m", "-c", "core.deltaBaseCacheLimit=16m"),
)


class Blob(NamedTuple):
    oid: str
    is_regular: bool


# The memory files of one commit, by path.
Snapshot = dict[str, Blob]


def commit_of(repository: Repository, revision: str) -> str:
    require_git(repository)
    verify = ("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    found = None if "\0" in revision else ask_git(repository, *verify)
    if not found:
        raise EngramError(
            f"git knows no commit {revision!r}",
            hint="Check the name; a remote's is origin/NAME. In a shallow clone, fetch it.",
        )
    return found


def require_git(repository: Repository) -> None:
    if not repository.is_git:
        raise EnvironmentProblem("this folder is not a git repository", hint="Run `git init`.")


@contextmanager
def reading(repository: Repository) -> Iterator["Objects"]:
    objects = Objects(repository)
    try:
        yield objects
    finally:
        objects.close()


class Objects:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._batches: dict[str, GitProcess] = {}
        self._sizes: dict[str, int] = {}
        self._trees: dict[str, Snapshot] = {}
        self._loose: dict[str, bytes] = {}

    @cached_property
    def _library(self) -> Any:
        # pygit2 refuses reftable, SHA-256 and some safe.directory settings, and its very import
        # fails without certificates.
        with suppress(Exception):
            import pygit2

            return pygit2.Repository(self.repository.git_dir)
        return None

    def close(self) -> None:
        for batch in self._batches.values():
            batch.answer()

    def memories_at(self, commit: str | None) -> Snapshot:
        """Commits whose folders are equal get the same dictionary, so do not change it."""
        tree = self._folder_of(commit) if commit else None
        if tree and tree not in self._trees:
            self._trees[tree] = _memory_files(self._entries(tree))
        return self._trees[tree] if tree else {}

    def memories_added(self, base: str | None, commit: str) -> Snapshot:
        """The files of `commit` that `base` lacks, without listing those that they share."""
        old, new = self._folder_of(base) if base else None, self._folder_of(commit)
        if not new or new == old:
            return {}
        with suppress(Exception):
            deltas = self._library[old].diff_to_tree(self._library[new]).deltas
            added = [delta.new_file for delta in deltas if delta.status_char() == "A"]
            return _memory_files([(file.path, file.mode, str(file.id)) for file in added])
        known = self.memories_at(base)
        return {
            path: blob
            for path, blob in _memory_files(self._entries(new)).items()
            if path not in known
        }

    def loose(self, data: bytes) -> Blob:
        """Lets a file that git does not have stand in a snapshot."""
        oid = f"loose{hashlib.sha256(data).hexdigest()}"
        self._loose[oid] = data
        return Blob(oid, True)

    def staged_memories(self) -> Snapshot:
        # pygit2 misreads sparse and split indexes.
        listed = run_git(self.repository, "ls-files", "-sz", "--", MEMORIES_DIR)
        records = (record.partition("\t") for record in split_records(listed))
        return _memory_files(
            [
                (path.removeprefix(MEMORIES_DIR + "/"), int(about.split()[0], 8), about.split()[1])
                for about, _, path in records
            ]
        )

    def read(self, name: str) -> bytes | None:
        """A blob by id or as `REV:PATH`, cut just past the size limit; None if there is none."""
        if name in self._loose:
            return self._loose[name]
        with suppress(Exception):  # a partial clone lacks blobs that git can fetch
            if ":" not in name:
                return bytes(self._library[name].data[: limits.FILE_BYTES + 1])
        found = self._ask(name)
        return found[2] if found and found[1] == "blob" else None

    def size(self, oid: str) -> int:
        if oid not in self._sizes:
            header = self._send("--batch-check", oid).readline().split()
            if len(header) != 3:
                raise _unreadable(oid)
            self._sizes[oid] = int(header[2])
        return self._sizes[oid]

    def chunks(self, oid: str, most: int) -> Iterator[bytes]:
        """All of a blob, at most `most` bytes at a time."""
        if self.size(oid) <= most:
            found = self._ask(oid, most)
            if not found or len(found[2]) != self.size(oid):
                raise _unreadable(oid)
            yield found[2]
            return
        loose = os.path.join(self.repository.common_dir, "objects", oid[:2], oid[2:])
        try:
            if os.path.isfile(loose):
                yield from _inflated(loose, most)
            else:
                git = GitProcess(self.repository, *_FRUGAL, "cat-file", "blob", oid)
                yield from git.chunks(most)
        except (GitFailed, OSError, EOFError, zlib.error):
            raise _unreadable(oid) from None

    def _folder_of(self, commit: str) -> str | None:
        with suppress(Exception):
            tree = self._library[commit].tree
            if MEMORIES_DIR not in tree:
                return None
            return str(tree[MEMORIES_DIR].id) if tree[MEMORIES_DIR].type_str == "tree" else None
        found = self._ask(f"{commit}:{MEMORIES_DIR}")
        return found[0] if found and found[1] == "tree" else None

    def _entries(self, tree: str) -> list[tuple[str, int, str]]:
        with suppress(Exception):
            return [(entry.name, entry.filemode, str(entry.id)) for entry in self._library[tree]]
        listed = run_git(self.repository, "ls-tree", "-z", "--full-tree", tree)
        records = (record.partition("\t") for record in split_records(listed))
        return [(name, int(about.split()[0], 8), about.split()[2]) for about, _, name in records]

    def _send(self, option: str, name: str) -> IO[bytes]:
        """To a git that lives as long as we do."""
        if option not in self._batches:
            self._batches[option] = GitProcess(self.repository, *_FRUGAL, "cat-file", option)
        return self._batches[option].send(name.encode() + b"\n")

    def _ask(self, name: str, most: int = limits.FILE_BYTES + 1) -> tuple[str, str, bytes] | None:
        """Id, type and content."""
        output = self._send("--batch", name)
        header = output.readline().decode().split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        size = int(header[2])
        content = output.read(min(size, most))
        left = size + 1 - len(content)
        while left and (skipped := output.read(min(left, limits.FILE_BYTES))):
            left -= len(skipped)
        return header[0], header[1], content


def _inflated(path: str, most: int) -> Iterator[bytes]:
    """A loose object's content. Git would map the whole file into memory."""
    inflater, in_header = zlib.decompressobj(), True
    with open(path, "rb") as file:
        while not inflater.eof:
            data = inflater.unconsumed_tail or file.read(most)
            chunk = inflater.decompress(data, most)
            if not data and not chunk:
                raise EOFError(path)
            yield chunk.partition(b"\0")[2] if in_header else chunk
            in_header = False


def _unreadable(oid: str) -> UnreadableContent:
    return UnreadableContent(f"git cannot read the file content {oid[:12]}")


def _memory_files(entries: list[tuple[str, int, str]]) -> Snapshot:
    return {
        f"{MEMORIES_DIR}/{name}": Blob(oid, mode in _REGULAR_MODES)
        for name, mode, oid in entries
        if name.lower().endswith(".md") and name[0] != "." and "/" not in name
    }
