"""What hooks have noticed. It stays in the clone, and is only ever read to an agent."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state

_MOST_KEPT = 200


class Noticed:
    """Each observation is a file of its own, so that hooks which run side by side need no lock."""

    def __init__(self, repository: Repository) -> None:
        self._folder = repository.clone_state("noticed")

    def add(self, observations: Sequence[str]) -> None:
        from engram_py.store.atomic import write_atomically

        os.makedirs(self._folder, exist_ok=True)
        for text in observations:
            if text not in self.all():
                name = f"{time.time_ns()}-{os.getpid()}.json"
                write_atomically(os.path.join(self._folder, name), json.dumps(text).encode())
        for path in self._paths()[:-_MOST_KEPT]:
            with suppress(FileNotFoundError):
                os.unlink(path)

    def all(self) -> list[str]:
        """Return the observations, oldest first."""
        return list(filter(None, (read_state(path, "") for path in self._paths())))

    def forget(self, read: str) -> None:
        """Delete the observations that appear in `read`, a text that an agent has read."""
        for path in self._paths():
            if read_state(path, "") in read:
                with suppress(FileNotFoundError):
                    os.unlink(path)

    def _paths(self) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return [os.path.join(self._folder, name) for name in sorted(names) if name[0].isdigit()]
