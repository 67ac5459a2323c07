"""Earlier contents that removing our parts cannot work out, such as an empty `"hooks": {}`."""

import hashlib
import json
from contextlib import suppress

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.install.edits import contents
from engram_py.install.project_files import to_bytes
from engram_py.model.errors import EngramError
from engram_py.store.atomic import write_atomically

# No path from the root begins so.
_RESULT = "/result/"


class Originals:
    """Kept in the git directory. Without them, removal is still right but for such details."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._path = repository.worktree_state("setup-originals.json")
        self._saved: dict[str, list[str]] = {}
        with suppress(EngramError, ValueError, TypeError):
            self._saved = dict(json.loads(contents(self._path) or b"{}"))
        self._kept = dict(self._saved)

    def note(self, name: str, original: str | None, after_removal: str) -> None:
        if original is None or (original and original == after_removal):
            self._kept.pop(name, None)
        else:
            self._kept[name] = [_digest(after_removal), original]

    def note_result(self, name: str, text: str) -> None:
        self._kept[_RESULT + name] = [_digest(text)]

    def is_our_result(self, name: str, text: str) -> bool:
        """Whether an earlier setup wrote this, which may have been killed before it finished."""
        return self._kept.get(_RESULT + name) == [_digest(text)]

    def restored(self, name: str, after_removal: str) -> str | None:
        """The original if nothing else has changed since; None for a file that should go."""
        self._kept.pop(_RESULT + name, None)
        match self._kept.get(name):
            case [digest, str(original)] if digest == _digest(after_removal):
                return original
        return after_removal or None

    def save(self) -> None:
        if self._kept != self._saved and self._repository.keeps_state:
            with logged(self._repository, "keeping the settings as they were", OSError):
                # Settings can hold other servers' keys.
                write_atomically(self._path, json.dumps(self._kept).encode(), mode=0o600)


def _digest(text: str) -> str:
    return hashlib.sha256(to_bytes(text)).hexdigest()
