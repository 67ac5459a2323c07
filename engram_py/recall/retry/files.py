"""The files that conditions are checked against: the working tree's, or a commit's."""

import os
from functools import cached_property
from typing import Protocol

from engram_py.git.command import GitProcess, run_git, split_records
from engram_py.git.files import deleted_files, tracked_and_untracked_files
from engram_py.git.objects import Objects
from engram_py.git.repository import Repository
from engram_py.store.folder import read_regular_file
from engram_py.store.sparse import is_left_out

_MOST_BYTES = 64 * 1024 * 1024


class Files(Protocol):
    @property
    def paths(self) -> list[str]:
        """Every file, named from the root."""

    def has(self, path: str) -> bool:
        """Whether there is such a file or folder."""

    def read(self, path: str) -> bytes: ...


class UnignoredFiles:
    """The working tree as a commit would take it."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @cached_property
    def paths(self) -> list[str]:
        if not self.repository.is_git:
            walked = os.walk(self.repository.root)
            found = (self.repository.relative(n, at) for at, _, names in walked for n in names)
            return sorted(filter(None, found))
        listed = tracked_and_untracked_files(self.repository)
        return sorted(set(listed).difference(deleted_files(self.repository)))

    def has(self, path: str) -> bool:
        return _is_among(path, self.paths)

    def read(self, path: str) -> bytes:
        if is_left_out(self.repository, path):
            return GitProcess(self.repository, "cat-file", "blob", f":./{path}").output()
        return read_regular_file(self.repository.path(path), _MOST_BYTES)


class WorkingFiles(UnignoredFiles):
    @cached_property
    def paths(self) -> list[str]:
        # Libraries often have git ignore their lockfile.
        at_root = [file.name for file in os.scandir(self.repository.root) if file.is_file()]
        return sorted({*super().paths, *at_root})

    def has(self, path: str) -> bool:
        try:
            os.lstat(self.repository.path(path))
        except (FileNotFoundError, NotADirectoryError):
            return super().has(path)  # a sparse checkout leaves out files that still exist
        return True


class CommitFiles:
    def __init__(self, objects: Objects, commit: str) -> None:
        self._objects = objects
        self._commit = commit

    @cached_property
    def _blobs(self) -> dict[str, str]:
        listed = run_git(self._objects.repository, "ls-tree", "-rz", "--full-tree", self._commit)
        records = (record.partition("\t") for record in split_records(listed))
        return {path: about.split()[2] for about, _, path in records}

    @property
    def paths(self) -> list[str]:
        return list(self._blobs)

    def has(self, path: str) -> bool:
        return _is_among(path, self.paths)

    def read(self, path: str) -> bytes:
        return b"".join(self._objects.chunks(self._blobs[path], _MOST_BYTES))


def _is_among(path: str, files: list[str]) -> bool:
    return any(f"{file}/".startswith(f"{path}/") for file in files)
