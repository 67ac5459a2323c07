"""Reading the files of other commits. What git cannot supply is an error, never an absence."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO, TYPE_CHECKING, NamedTuple, Protocol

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

if TYPE_CHECKING:
    import pygit2

_REGULAR_MODES = (0o100644, 0o100755)
# Otherwise git holds all of a large blob in memory, and maps all of its pack.
_LOW_MEMORY = (
    *("-c", "core.bigFileThreshold=2m", "-c", "core.packedGitWindowSize=4m"),
    *("-c", "core.packedGitLimit=16m", "-c", "core.deltaBaseCacheLimit=16m"),
)


class TreeEntry(NamedTuple):
    name: str
    mode: int
    oid: str


class Trees(Protocol):
    """Reads git trees. An unreadable one raises UnreadableContent, and is never seen as empty."""

    def memories_folder(self, commit: str) -> str | None:
        """Return the tree id of the commit's memories folder; None if it has none."""

    def entries(self, tree: str) -> list[TreeEntry]: ...

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]: ...


def open_trees(repository: Repository, *, many_commits: bool) -> Trees:
    """pygit2 is faster over many commits, but importing it costs more than git takes for a few."""
    if not many_commits or _is_partial_clone(repository):
        return GitTrees(repository)
    try:
        import pygit2
    except Exception:  # without certificates it raises its own error, which we cannot import
        return GitTrees(repository)
    try:
        return Pygit2Trees(pygit2.Repository(repository.git_dir))
    except (pygit2.GitError, ValueError):  # reftable, SHA-256 and some safe.directory settings
        return GitTrees(repository)


def _is_partial_clone(repository: Repository) -> bool:
    """Only the git program can fetch what such a clone lacks."""
    settings = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(ask_git(repository, "config", "--get-regexp", settings))


class GitTrees:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def memories_folder(self, commit: str) -> str | None:
        found = self._listed("-d", commit, "--", MEMORIES_DIR)
        return next((entry.oid for entry in found if entry.mode == 0o040000), None)

    def entries(self, tree: str) -> list[TreeEntry]:
        return self._listed(tree)

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]:
        fields = self._records("diff-tree", "-z", "--diff-filter=A", old_tree, new_tree)
        found = []
        for record, name in zip(fields[::2], fields[1::2], strict=True):
            _, mode, _, oid, _ = record.split()
            found.append(TreeEntry(name, int(mode, 8), oid))
        return found

    def _listed(self, *arguments: str) -> list[TreeEntry]:
        found = []
        for record in self._records("ls-tree", "-z", "--full-tree", *arguments):
            about, _, name = record.partition("\t")
            mode, _, oid = about.split()
            found.append(TreeEntry(name, int(mode, 8), oid))
        return found

    def _records(self, *arguments: str) -> list[str]:
        try:
            return split_records(run_git(self._repository, *arguments))
        except GitFailed as error:
            raise UnreadableContent(error.message) from None


class Pygit2Trees:
    def __init__(self, library: "pygit2.Repository") -> None:
        self._library = library

    def memories_folder(self, commit: str) -> str | None:
        tree = self._tree(commit)
        # A step at a time, since a lookup by path reports a lost tree as an absent one.
        for name in MEMORIES_DIR.split("/"):
            if name not in tree or tree[name].type_str != "tree":
                return None
            tree = self._tree(str(tree[name].id))
        return str(tree.id)

    def entries(self, tree: str) -> list[TreeEntry]:
        return [TreeEntry(_text(e.raw_name), e.filemode, str(e.id)) for e in self._tree(tree)]

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]:
        deltas = self._tree(old_tree).diff_to_tree(self._tree(new_tree)).deltas
        files = [delta.new_file for delta in deltas if delta.status_char() == "A"]
        return [TreeEntry(_text(file.raw_path), file.mode, str(file.id)) for file in files]

    def _tree(self, oid: str) -> "pygit2.Tree":
        import pygit2

        try:
            return self._library[oid].peel(pygit2.Tree)
        except (KeyError, OSError, ValueError, pygit2.GitError):
            raise UnreadableContent(f"git cannot read the folder {oid[:12]}") from None


def _text(name: bytes | None) -> str:
    """Decode the same way as the git program's output."""
    return (name or b"").decode(errors="replace")


class Blob(NamedTuple):
    oid: str
    is_regular: bool


# The memory files of one commit, by path.
Snapshot = dict[str, Blob]


class UnknownCommit(EngramError):
    pass


def commit_of(repository: Repository, revision: str) -> str:
    verify = ("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    found = None if "\0" in revision else ask_git(repository, *verify)
    if not found:
        require_git(repository)
        raise UnknownCommit(
            f"git knows no commit {revision!r}",
            hint="Check the name; a remote's is origin/NAME. In a shallow clone, fetch it.",
        )
    return found


def require_git(repository: Repository) -> None:
    """Raises unless git works here, so that its refusal is not taken for an answer."""
    if not repository.is_git:
        raise EnvironmentProblem("this folder is not a git repository", hint="Run `git init`.")
    try:
        run_git(repository, "rev-parse", "--git-dir")
    except GitFailed as error:
        raise EnvironmentProblem(error.message, hint=error.hint) from None


@contextmanager
def reading(repository: Repository, *, many_commits: bool = False) -> Iterator["Objects"]:
    objects = Objects(repository, many_commits)
    try:
        yield objects
    finally:
        objects.close()


class Objects:
    def __init__(self, repository: Repository, many_commits: bool = False) -> None:
        self.repository = repository
        self._many_commits = many_commits
        self._batches: dict[str, GitProcess] = {}
        self._sizes: dict[str, int] = {}
        self._folders: dict[str, str | None] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self._loose: dict[str, bytes] = {}
        self._on_disk: dict[str, str] = {}

    @cached_property
    def trees(self) -> Trees:
        return open_trees(self.repository, many_commits=self._many_commits)

    def close(self) -> None:
        for batch in self._batches.values():
            batch.answer()

    def memories_at(self, commit: str | None) -> Snapshot:
        """Return the commit's memory files. Equal folders share one dict, so do not change it."""
        tree = self._folder_of(commit)
        if tree and tree not in self._snapshots:
            self._snapshots[tree] = _memory_files(self.trees.entries(tree))
        return self._snapshots[tree] if tree else {}

    def memories_added(self, base: str | None, commit: str) -> Snapshot:
        """The files of `commit` that `base` lacks, without listing those that they share."""
        old, new = self._folder_of(base), self._folder_of(commit)
        if not new or new == old:
            return {}
        if not old:
            return self.memories_at(commit)
        return _memory_files(self.trees.added(old, new))

    def loose(self, data: bytes) -> Blob:
        """Register bytes that git does not have as a blob, so that a snapshot can hold them."""
        oid = f"loose{hashlib.sha256(data).hexdigest()}"
        self._loose[oid], self._sizes[oid] = data, len(data)
        return Blob(oid, True)

    def on_disk(self, path: str) -> str:
        """Return a stand-in blob id for a working-tree file; '' unless it is a regular file."""
        place = self.repository.path(path)
        if os.path.islink(place) or not os.path.isfile(place):
            return ""
        oid = f"disk:{path}"
        self._sizes[oid], self._on_disk[oid] = os.path.getsize(place), place
        return oid

    def staged_memories(self) -> Snapshot:
        entries = self.staged_files(MEMORIES_DIR)
        prefix = MEMORIES_DIR + "/"
        return _memory_files([e._replace(name=e.name.removeprefix(prefix)) for e in entries])

    def staged_files(self, folder: str = ".") -> list[TreeEntry]:
        """List index entries by path from the root. Runs git, as pygit2 misreads a sparse index."""
        try:
            listed = run_git(self.repository, "ls-files", "-sz", "--", folder)
        except GitFailed as error:
            raise UnreadableContent(error.message) from None
        found = []
        for record in split_records(listed):
            about, _, path = record.partition("\t")
            mode, oid, _ = about.split()
            found.append(TreeEntry(path, int(mode, 8), oid))
        return found

    def read(self, oid: str) -> bytes:
        """A blob, cut just past the size limit."""
        if oid in self._loose:
            return self._loose[oid]
        if oid in self._on_disk:
            return next(self.chunks(oid, limits.FILE_BYTES + 1), b"")
        return self._content(oid, limits.FILE_BYTES + 1)

    def read_path(self, commit: str | None, path: str) -> bytes:
        """A file of the commit, or without one of the index; empty if there is no such file."""
        name = f"{commit}:{path}" if commit else f":0:{path}"
        oid = ask_git(self.repository, "rev-parse", "-q", "--verify", name)
        return self.read(oid) if oid else b""

    def size(self, oid: str) -> int:
        if oid not in self._sizes:
            self._sizes[oid] = self._request("--batch-check", oid)[0]
        return self._sizes[oid]

    def chunks(self, oid: str, most: int) -> Iterator[bytes]:
        """All of a blob, at most `most` bytes at a time."""
        if oid in self._loose:
            data = self._loose[oid]
            yield from (data[start : start + most] for start in range(0, len(data), most))
            return
        if oid in self._on_disk:
            with open(self._on_disk[oid], "rb") as file:
                yield from iter(lambda: file.read(most), b"")
            return
        if self.size(oid) <= most:
            yield self._content(oid, most)
            return
        loose = os.path.join(self.repository.common_dir, "objects", oid[:2], oid[2:])
        try:
            if os.path.isfile(loose):
                yield from _inflated(loose, most)
            else:
                git = GitProcess(self.repository, *_LOW_MEMORY, "cat-file", "blob", oid)
                yield from git.chunks(most)
        except (GitFailed, OSError, EOFError, zlib.error):
            raise _unreadable(oid) from None

    def _folder_of(self, commit: str | None) -> str | None:
        if commit and commit not in self._folders:
            self._folders[commit] = self.trees.memories_folder(commit)
        return self._folders[commit] if commit else None

    def _request(self, option: str, oid: str) -> tuple[int, IO[bytes]]:
        """Return the blob's size, and the output stream of the long-running git that serves it."""
        if option not in self._batches:
            self._batches[option] = GitProcess(self.repository, *_LOW_MEMORY, "cat-file", option)
        try:
            output = self._batches[option].send(oid.encode() + b"\n")
        except OSError:  # it died of an earlier request
            raise _unreadable(oid) from None
        header = output.readline().split()
        if len(header) != 3:
            raise _unreadable(oid)
        return int(header[2]), output

    def _content(self, oid: str, most: int) -> bytes:
        size, output = self._request("--batch", oid)
        content = output.read(min(size, most))
        left = size + 1 - len(content)
        while left and (skipped := output.read(min(left, limits.FILE_BYTES))):
            left -= len(skipped)
        if left:
            raise _unreadable(oid)
        return content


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


def _memory_files(entries: list[TreeEntry]) -> Snapshot:
    return {
        f"{MEMORIES_DIR}/{name}": Blob(oid, mode in _REGULAR_MODES)
        for name, mode, oid in entries
        if name.lower().endswith(".md") and name[0] != "." and "/" not in name
    }
