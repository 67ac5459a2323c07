"""The memory files that a worktree sees: shared, private to the clone, and personal."""

import os
import stat
import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING

from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.sparse import left_out, read_blobs

if TYPE_CHECKING:
    from engram_py.store.watching import FolderWatch

# An edit in the same clock tick as our read keeps its timestamps, so a file this young is
# hashed again next time. Two seconds covers the coarsest file systems.
_SETTLE_NS = 2_000_000_000
UNSETTLED = "?"
# By root and folder; None in a process that does not watch.
_watches: "dict[tuple[str, str], FolderWatch] | None" = None


def watch_folders() -> None:
    """Turn on folder watching, for a long-lived process that queries on one thread.

    This only saves time: no answer changes.
    """
    global _watches
    if sys.platform == "linux":
        _watches = {}


def settled_stamp(path: str) -> str | None:
    """Return a stamp of the path's times and inode; None if it changed too recently to trust.

    A folder's stamp changes with the names in it.
    """
    status = os.stat(path)
    if max(status.st_mtime_ns, status.st_ctime_ns) >= time.time_ns() - _SETTLE_NS:
        return None
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def personal_dir() -> str | None:
    """Return the folder of personal memories; None if the user has no home."""
    data = data_dir()
    return os.path.join(data, "personal").replace(os.sep, "/") if os.path.isabs(data) else None


def data_dir() -> str:
    chosen = os.environ.get("ENGRAM_HOME")
    return os.path.abspath(chosen) if chosen else os.path.join(_user_data_dir(), "engram")


def _user_data_dir() -> str:
    """Return the user's data folder. Importing a library would cost each query about 10 ms."""
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA", "")
    if os.path.isabs(chosen := os.environ.get("XDG_DATA_HOME", "")):
        return chosen
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.expanduser(usual)


class Folder:
    """Personal memories are listed only on request, so that nothing shares them by accident."""

    def __init__(self, repository: Repository, *, personal: bool = False) -> None:
        self.repository = repository
        self.is_whole = personal or not os.path.isdir(personal_dir() or "")
        wanted = personal_dir() if personal else None
        self.personal_dir = wanted if wanted and os.path.isdir(wanted) else None
        private = repository.clone_state("private")
        self.private_dir = repository.relative(private) or private.replace(os.sep, "/")

    def listing(self) -> list[str]:
        """`PATH|STAMP` for every file. An equal stamp means equal content, unless UNSETTLED."""
        settled_before = time.time_ns() - _SETTLE_NS
        link = self.linked_parent()
        shared = [f"{link}|link"] if link else self._shared(settled_before)
        personal = self._list(self.personal_dir, settled_before) if self.personal_dir else []
        return [*shared, *personal, *self._list(self.private_dir, settled_before)]

    def paths(self) -> list[str]:
        return [line.rpartition("|")[0] for line in self.listing()]

    def read(self, file_path: str) -> bytes:
        try:
            return read_regular_file(self.repository.path(file_path), limits.FILE_BYTES + 1)
        except FileNotFoundError:
            if file_path not in self._left_out:
                raise
        return self._left_out_contents[self._left_out[file_path]]

    def linked_parent(self) -> str | None:
        for name in (os.path.dirname(MEMORIES_DIR), MEMORIES_DIR):
            if os.path.islink(self.repository.path(name)):
                return name
        return None

    @cached_property
    def _left_out(self) -> dict[str, str]:
        """The blob of each memory that a sparse checkout does not put on disk."""
        return {
            path: blob
            for path, blob in left_out(self.repository).items()
            if path.startswith(f"{MEMORIES_DIR}/")
            and path.lower().endswith(".md")
            and "/." not in path
        }

    @cached_property
    def _left_out_contents(self) -> dict[str, bytes]:
        return read_blobs(self.repository, self._left_out.values(), limits.FILE_BYTES + 1)

    def _shared(self, settled_before: int) -> list[str]:
        lines = self._list(MEMORIES_DIR, settled_before)
        if not self._left_out:
            return lines
        on_disk = {line.rpartition("|")[0] for line in lines}
        return lines + [f"{p}|{blob}" for p, blob in self._left_out.items() if p not in on_disk]

    def _list(self, folder: str, settled_before: int) -> list[str]:
        if _watches is None:
            return self._scan(folder, settled_before)
        from engram_py.store.watching import FolderWatch

        # Worktrees share the private folder, but each has its own name for it.
        key = self.repository.root, folder
        if key not in _watches:
            _watches[key] = FolderWatch(self.repository.path(folder))
        watch = _watches[key]
        lines = watch.unchanged_listing()
        if lines is None:
            lines = self._scan(folder, settled_before)
            if not any(line.endswith(UNSETTLED) for line in lines):
                watch.note(lines)
        return lines

    def _scan(self, folder: str, settled_before: int) -> list[str]:
        lines: list[str] = []
        descriptor = None
        try:
            path = self.repository.path(folder)
            # With a descriptor, each stat skips walking the folder's path again.
            if os.scandir in os.supports_fd:
                descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            with os.scandir(path if descriptor is None else descriptor) as entries:
                for entry in entries:
                    name = entry.name
                    if name[0] == "." or not (name.endswith(".md") or _also_listed(entry)):
                        continue
                    try:
                        status = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    modified, changed = status.st_mtime_ns, status.st_ctime_ns
                    if modified < settled_before and changed < settled_before:
                        stamp = hash((modified, changed, status.st_size, status.st_ino))
                        lines.append(f"{folder}/{name}|{stamp}")
                    else:
                        lines.append(f"{folder}/{name}|{UNSETTLED}")
                    if len(lines) > limits.STORE_MEMORIES:
                        raise EngramError(
                            f"{folder} is over the limit of {limits.STORE_MEMORIES:,} memories",
                            hint="Move old memories out of the folder; git history keeps them.",
                        )
        except FileNotFoundError:
            return []
        except OSError:
            return [f"{folder}|{UNSETTLED}"]  # reading it will say what is wrong
        finally:
            if descriptor is not None:
                os.close(descriptor)
        return lines


def _also_listed(entry: os.DirEntry[str]) -> bool:
    """Folders and links are listed so that they can be reported."""
    return entry.name.lower().endswith(".md") or not entry.is_file(follow_symlinks=False)


def read_regular_file(path: str, most: int) -> bytes:
    """At most `most` bytes. A branch can plant links and a pipe would hang, so neither is read."""
    try:
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode):
            flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
            with open(os.open(path, os.O_RDONLY | flags), "rb", buffering=0) as file:
                return file.readall() if status.st_size < most else file.read(most)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)
    except FileNotFoundError:
        raise
    except OSError as error:
        message = f"it cannot be read ({error.strerror})"
        raise UnreadableFile("unreadable", message, hint="Check its permissions.") from None
    if stat.S_ISDIR(status.st_mode):
        hint = "Move its memories up beside the others."
        raise UnreadableFile("not-a-file", "this is a folder, and the store is flat", hint=hint)
    what = "a symlink" if stat.S_ISLNK(status.st_mode) else "a special file"
    raise UnreadableFile(
        "not-a-file", f"this is {what}, never followed", hint="Put the real content in its place."
    )


def may_hold_a_freeze(repository: Repository) -> bool:
    """Whether any file may be frozen: a last resort when the store cannot be read as usual."""
    folder = Folder(repository)
    try:
        return any(b"frozen" in folder.read(path) for path in folder.paths())
    except (EngramError, OSError):
        return True
