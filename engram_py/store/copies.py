"""A local copy of each shared memory that this clone wrote, in case git never gets to keep it."""

import os
from collections.abc import Container, Mapping
from contextlib import suppress

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.model.ids import DIGITS
from engram_py.model.memory import MEMORIES_DIR

MOST_COPIES = 1000


class Copies:
    """The folder of backup copies, each named as its memory's file is."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._folder = repository.clone_state("written")

    def names(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self._folder) if name.endswith(".md"))
        except OSError:
            return []

    def path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def drop(self, name: str) -> None:
        with logged(self.repository, "dropping the copy of a memory", OSError):
            os.unlink(self.path(name))

    def follow(self, files: Mapping[str, bytes | None], new: Container[str]) -> None:
        """Update the copies after `files` are written. A failed copy never fails the write."""
        written = {}
        for file_path, data in files.items():
            folder, _, name = file_path.rpartition("/")
            if folder != MEMORIES_DIR:
                continue
            if data is None:
                self.drop(name)
            elif file_path in new or os.path.exists(self.path(name)):
                written[name] = data
        if not written:
            return
        with logged(self.repository, "keeping a copy of a memory", OSError):
            os.makedirs(self._folder, exist_ok=True)
            for name in list(written)[-MOST_COPIES:]:
                # Not synced to disk: that would double the cost of every write.
                with open(self.path("next.tmp"), "wb") as file:
                    file.write(written[name])
                os.replace(self.path("next.tmp"), self.path(name))
            self._drop_the_oldest()

    def see(self, files: Mapping[str, bytes]) -> None:
        """Update the copies of readable files that have changed, perhaps by hand."""
        kept = {name[:DIGITS]: name for name in self.names()}
        for file_path, data in files.items():
            folder, _, name = file_path.rpartition("/")
            if not (copy := kept.get(name[:DIGITS])):
                continue
            if folder != MEMORIES_DIR:
                # It has been made private, so it must never come back as a shared one.
                if not os.path.lexists(self.repository.path(f"{MEMORIES_DIR}/{copy}")):
                    self.drop(copy)
            elif copy == name and not self._holds(name, data):
                self.follow({file_path: data}, new=())

    def _holds(self, name: str, data: bytes) -> bool:
        with suppress(OSError), open(self.path(name), "rb") as file:
            return file.read() == data
        return False

    def _drop_the_oldest(self) -> None:
        names = self.names()
        if len(names) > MOST_COPIES:
            names.sort(key=lambda name: os.stat(self.path(name)).st_mtime_ns)
            for name in names[:-MOST_COPIES]:
                self.drop(name)
