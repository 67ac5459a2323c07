"""What one agent has been told in a session.

A log that is only appended to, so that hooks which run side by side need no lock. Memories are
named by their files, since a personal one may share its id with one of the repository's.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository

_PRIME = 2**64 - 59
_KEPT_SECONDS = 14 * 24 * 60 * 60


def key_of(text: str) -> str:
    """A short checksum, with no hash library to import."""
    return f"{int.from_bytes(text.encode(errors='replace')) % _PRIME:016x}"


class Session:
    def __init__(self, repository: Repository, session_id: str, subagent_id: str = "") -> None:
        self._keeps_state = repository.keeps_state
        self.path = repository.worktree_state("sessions", key_of(session_id + subagent_id))
        self._notes: list[list[Any]] = []
        with suppress(OSError), open(self.path, "rb") as file:
            for line in file:
                with suppress(ValueError):  # the half line of a hook that was killed
                    self._notes.append(json.loads(line))

    def note(self, name: str, *values: Any) -> bool:
        """Append values to the log. Return whether they were saved; a sandbox may forbid that."""
        notes = [[name, value] for value in values]
        self._notes += notes
        if not self._keeps_state or not notes:
            return False
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with open(self.path, "ab", buffering=0) as file:
                file.write("".join(f"{json.dumps(note)}\n" for note in notes).encode())
        except OSError:
            return False
        return True

    def claim(self, occasion: str) -> bool:
        """Claim the occasion. False if another hook has, even one that is running now."""
        if self._keeps_state:
            with suppress(OSError):
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
                try:
                    open(f"{self.path}.{key_of(occasion)}", "xb").close()
                except FileExistsError:
                    return False
        return True

    def values(self, name: str, *, since: str = "") -> list[Any]:
        """What was noted under `name`, after the last note of `since`."""
        last = {noted: place for place, (noted, _) in enumerate(self._notes)}
        span = self._notes[last.get(since, -1) + 1 :]
        return [value for noted, value in span if noted == name]

    def latest(self, name: str) -> Any:
        return next(reversed(self.values(name)), None)

    def clear_out_old(self) -> None:
        with suppress(OSError), os.scandir(os.path.dirname(self.path)) as logs:
            for log in logs:
                if log.stat().st_mtime < time.time() - _KEPT_SECONDS and log.path != self.path:
                    os.unlink(log.path)
