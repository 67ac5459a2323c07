"""The tree's state before an agent's work, so that it is not blamed for a person's changes."""

import json
import os
import shutil
import stat
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state
from engram_py.git.tree_state import TreeState, own_commits_since
from engram_py.store.atomic import write_atomically

_LARGEST_COPY, _MOST_COPIES = 2 * 1024 * 1024, 2000


class Violation(NamedTuple):
    """A rule that the work breaks at one place."""

    key: str
    memory_id: int
    memory_file: str
    # The file, the line, the rule and the safe way.
    text: str
    is_frozen: bool
    is_committed: bool
    is_reminder: bool = False
    # False for what only a person can settle.
    is_for_the_agent: bool = True
    # How a legitimate exception to it is written.
    exception: str = ""
    takes_a_trailer: bool = False

    @staticmethod
    def key_for(parts: Sequence[str]) -> str:
        return sha256(json.dumps(list(parts)).encode()).hexdigest()[:16]


class Baseline:
    """The starting state, saved in one file beside copies of the files that were uncommitted."""

    def __init__(self, repository: Repository, path: str) -> None:
        self._repository, self._path = repository, path
        kept: dict[str, Any] = read_state(path, {})
        self.exists = bool(kept)
        # The commit at which the work began.
        self.commit: str = kept.get("commit", "")
        # The stamp and copy of each file that differed from that commit. No copy if too large.
        self.files: dict[str, tuple[str, str | None]] = kept.get("files", {})
        self.own_commits: list[str] = kept.get("own_commits", [])
        self.last_seen = TreeState(*kept.get("last_seen", ("", {})))
        # Whether the turn had ended when it was last seen.
        self.is_idle: bool = kept.get("is_idle", False)
        # What the last check found there; None if it was not checked.
        self.violations: list[Violation] | None = None
        if kept.get("violations") is not None:
            self.violations = [Violation(*fields) for fields in kept["violations"]]

    def resume_at(self, now: TreeState) -> None:
        """Start a turn. Changes made since the last turn ended are not the agent's."""
        before = self.last_seen.stamps
        has_moved = not self.exists or now.head != self.last_seen.head
        if has_moved:
            self.commit, self.own_commits = now.head, []
        # Files committed or reverted meanwhile match the commit again.
        for path in set(self.files if has_moved else before).difference(now.stamps):
            self.files.pop(path, None)
        changed = [path for path, stamp in now.stamps.items() if before.get(path) != stamp]
        for number, path in enumerate(changed):
            copy = self._copy(path, now.stamps[path]) if number < _MOST_COPIES else None
            self.files[path] = now.stamps[path], copy
        if now != self.last_seen:
            self.violations = None
        self.last_seen, self.is_idle = now, False
        self.save()

    def see(self, now: TreeState) -> None:
        """Record the agent's work since the tree was last seen."""
        if now.head != self.last_seen.head:
            self.own_commits += own_commits_since(self._repository, self.last_seen.head)
        if now != self.last_seen:
            self.last_seen, self.violations = now, None

    def content(self, copy: str) -> bytes | None:
        """Return a saved copy's bytes; None if it has been deleted."""
        with suppress(FileNotFoundError), open(self._beside(copy), "rb") as file:
            return file.read()
        return None

    def save(self) -> None:
        kept = {name: value for name, value in vars(self).items() if name[0] != "_"}
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        write_atomically(self._path, json.dumps(kept).encode())
        self.exists = True

    def _copy(self, path: str, stamp: str) -> str | None:
        """Return the copy's name, which is empty for a deleted file. Sessions share copies."""
        if not stamp:
            return ""
        name = "copy-" + sha256(os.fsencode(path + stamp)).hexdigest()[:24]
        with suppress(OSError):  # then nothing in it is taken for the agent's
            status = os.lstat(self._repository.path(path))
            if stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_COPY:
                os.makedirs(os.path.dirname(self._path), exist_ok=True)
                if os.path.exists(self._beside(name)):
                    os.utime(self._beside(name))
                else:
                    shutil.copyfile(self._repository.path(path), self._beside(name))
                return name
        return None

    def _beside(self, name: str) -> str:
        return os.path.join(os.path.dirname(self._path), name)
