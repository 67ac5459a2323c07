"""Sparing a long-lived process the stat pass over a folder in which nothing has changed.

Linux queues an inotify event before the write that causes it returns, so an empty queue proves
that a listing still holds. Watchers that deliver events later, as other systems' do, prove
nothing, and neither does inotify on a disk that another machine can write to.
"""

import os

from inotify_simple import INotify, flags, masks

# Under this many files, the stat pass takes less than a millisecond.
FEWEST_FILES = 200
# Editors and build tools draw on the same allowance of watches, so we take at most this share.
_SHARE_OF_WATCHES = 0.25
_LOCAL_FILE_SYSTEMS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")
_READING = flags.ACCESS | flags.OPEN | flags.CLOSE_NOWRITE
_CHANGES = masks.ALL_EVENTS & ~_READING


class FolderWatch:
    """Watches a folder and each file, since an edit through a hard link fires no folder event."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._identity = _identity(path)
        self._inotify: INotify | None = None
        # The lines whose files are watched. A line's stamp tells its inode from any other.
        self._watched: set[str] = set()
        # The last listing that could not be watched, which is not tried again.
        self._refused: list[str] = []
        self._kept: list[str] | None = None

    def unchanged_listing(self) -> list[str] | None:
        """Return the last listing, or None if a scan is needed. Give `note` the scan's result."""
        # No event tells of a folder above being moved, which puts another folder at our path.
        identity = _identity(self._path)
        if identity != self._identity:
            self._identity = identity
            self._stop()
        if self._inotify and self._inotify.read(timeout=0):
            self._kept = None
        return self._kept

    def note(self, listing: list[str]) -> None:
        """Record a scan's `PATH|STAMP` lines. None of them may be UNSETTLED."""
        if len(listing) < FEWEST_FILES or listing == self._refused:
            return
        # The listing can be trusted only if its watches were set before the scan.
        if self._watched.issuperset(listing):
            self._kept = listing
        elif not self._watch(listing):
            self._refused = listing
            self._stop()

    def _watch(self, listing: list[str]) -> bool:
        try:
            if not _can_watch(self._path, len(listing)):
                return False
            self._inotify = self._inotify or INotify()
            self._inotify.add_watch(self._path, _CHANGES)
            for line in set(listing) - self._watched:
                name = os.path.basename(line.rpartition("|")[0])
                self._inotify.add_watch(f"{self._path}/{name}", _CHANGES | flags.DONT_FOLLOW)
        except OSError:  # such as no watches left, or a file that we may not read
            return False
        self._watched = set(listing)
        return True

    def _stop(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._inotify, self._watched, self._kept = None, set(), None


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _can_watch(path: str, files: int) -> bool:
    with open("/proc/sys/fs/inotify/max_user_watches", "rb") as allowance:
        if files > int(allowance.read()) * _SHARE_OF_WATCHES:
            return False
    with open("/proc/self/mounts", "rb") as mounts:
        return file_system_of(os.path.realpath(path), mounts.read()) in _LOCAL_FILE_SYSTEMS


def file_system_of(path: str, mounts: bytes) -> str:
    """The type of the last mount that holds the path, since a later one hides an earlier."""
    found = b""
    for line in mounts.splitlines():
        _, escaped, file_system, *_ = line.split(b" ")
        mount_point = escaped.decode("unicode_escape").encode("latin-1")
        if os.fsencode(f"{path}/").startswith(mount_point.rstrip(b"/") + b"/"):
            found = file_system
    return found.decode()
