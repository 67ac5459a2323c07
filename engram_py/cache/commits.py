"""Querying the memories of a commit or snapshot through the usual Index."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from engram_py.cache.access import read_source
from engram_py.cache.index import Index
from engram_py.git.command import full_head_commit
from engram_py.git.objects import Objects, Snapshot, commit_of, reading
from engram_py.git.repository import Repository
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import Folder

T = TypeVar("T")


class CommitSource:
    """A file's stamp is its blob id, so moving between commits costs only what differs."""

    def __init__(self, objects: Objects, snapshot: Snapshot) -> None:
        self._objects = objects
        self._snapshot = snapshot
        self._listing = sorted(
            f"{path}|{oid}" if is_regular else f"{path}|link {oid}"
            for path, (oid, is_regular) in snapshot.items()
        )

    def listing(self) -> list[str]:
        return self._listing

    def read(self, file_path: str) -> bytes:
        blob = self._snapshot[file_path]
        if not blob.is_regular:
            raise UnreadableFile("not-a-file", "this is a link", hint="Commit the real content.")
        # A blob that git cannot supply stops the sync. Noted as an unreadable file, it would
        # stay so under its stamp after the clone had been mended.
        return self._objects.read(blob.oid)


def read_snapshot(
    objects: Objects, snapshot: Snapshot, ask: Callable[[Index], T], name: str = "commits"
) -> T:
    """Return `ask(index)` for the snapshot, using a separate cache to leave the main one alone."""
    with suppress(OSError):
        os.makedirs(objects.repository.worktree_state(), exist_ok=True)
    path = objects.repository.worktree_state(f"{name}.db")
    return read_source(path, CommitSource(objects, snapshot), ask)


def read_revision(repository: Repository, revision: str, ask: Callable[[Index], T]) -> T:
    commit = commit_of(repository, revision)
    with reading(repository) as objects:
        return read_snapshot(objects, objects.memories_at(commit), ask)


def working_snapshot(objects: Objects, uncommitted: Iterable[str], *, private: bool) -> Snapshot:
    """Snapshot the memories on disk, reading only uncommitted files.

    `private` includes both private and personal memories.
    """
    folder = Folder(objects.repository, personal=private)
    committed = objects.memories_at(full_head_commit(objects.repository))
    changed = set(uncommitted)
    snapshot = {}
    for path in folder.paths():
        if path in committed and path not in changed:
            snapshot[path] = committed[path]
        elif private or path.startswith(MEMORIES_DIR + "/"):
            with suppress(UnreadableFile, FileNotFoundError):
                snapshot[path] = objects.loose(folder.read(path))
    return snapshot
