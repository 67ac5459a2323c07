"""Keeping an answer until the files that decide it change, so that a query need not run git."""

import json
import os
import stat
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository
from engram_py.version import __version__

# All of a usual settings file, and the checksum that ends git's index.
_TAIL_BYTES = 8192
Stamps = dict[str, str]


def stamps_of(paths: Iterable[str]) -> Stamps:
    """Stamp the files. Call this before computing the answer, so an edit meanwhile is noticed."""
    return {path: _stamp(path) for path in paths}


def recall(repository: Repository, name: str, key: str = "") -> Any:
    """What `remember` kept; None once the key or any of the files has changed."""
    with (
        suppress(OSError, ValueError, TypeError),
        open(repository.worktree_state(name), "rb") as file,
    ):
        made_for, stamps, answer = json.load(file)
        if made_for == [__version__, repository.root, key] and stamps == stamps_of(stamps):
            return answer
    return None


def remember(
    repository: Repository, name: str, answer: object, stamps: Stamps, key: str = ""
) -> None:
    from engram_py.store.atomic import write_atomically

    if repository.keeps_state:
        data = json.dumps([[__version__, repository.root, key], stamps, answer]).encode()
        with suppress(OSError):
            write_atomically(repository.worktree_state(name), data)


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return "not a file"
        # An edit in the same clock tick keeps the timestamp, so content counts too.
        with open(path, "rb") as file:
            file.seek(max(0, status.st_size - _TAIL_BYTES))
            checksum = zlib.crc32(file.read(_TAIL_BYTES))
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {checksum}"
