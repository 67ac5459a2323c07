"""Checks made just before a memory is shown: its retry conditions and its quote."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES, Memory
from engram_py.model.quotes import follows_a_file, is_quoted_in, state_in

if TYPE_CHECKING:
    from engram_py.git.file_history import Whereabouts
    from engram_py.recall.retry.checker import Checker


class Checks:
    """The checks for one answer. Each file of the working tree is read once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._texts: dict[str, str | None] = {}
        self._earlier: dict[str, str] = {}

    def checked(self, entry: Entry) -> Entry:
        if awaits_retry(entry):
            entry = entry._replace(retry_due=self._retries.reason(entry.memory))
        if entry.status not in HIDDEN_STATUSES and (state := self.quote_state(entry.memory)):
            entry = entry._replace(quote_state=state)
        return entry

    def quote_state(self, memory: Memory) -> str:
        if not follows_a_file(memory):
            return ""
        text = self._text(memory.source)
        if text is None or is_quoted_in(memory, text):
            return ""
        return state_in(memory, text, self._version(memory.commit or "HEAD", memory.source))

    def home(self, path: str) -> str:
        """Return the file's current path, following a rename."""
        if os.path.lexists(self._repository.path(path)) or not self._repository.is_git:
            return path
        return self._whereabouts.renamed_to(path) or path

    def _text(self, path: str) -> str | None:
        """Return the file's text: empty if it is gone, None if it cannot be read."""
        from engram_py.recall.drift import working_text
        from engram_py.store.sparse import is_left_out

        if path not in self._texts:
            home = self.home(path)
            is_gone = not os.path.exists(self._repository.path(home))
            if is_gone and not is_left_out(self._repository, home):
                self._texts[path] = ""
            else:
                self._texts[path] = working_text(self._repository, home)
        return self._texts[path]

    def _version(self, commit: str, path: str) -> str:
        from engram_py.git.history import contents

        name = f"{commit}:{path}"
        if name not in self._earlier:
            found = contents(self._repository, [name]) if self._repository.is_git else {}
            self._earlier[name] = found.get(name, b"").decode(errors="replace")
        return self._earlier[name]

    @cached_property
    def _whereabouts(self) -> "Whereabouts":
        from engram_py.git.file_history import Whereabouts

        return Whereabouts(self._repository)

    @cached_property
    def _retries(self) -> "Checker":
        from engram_py.recall.retry.checker import Checker
        from engram_py.recall.retry.files import WorkingFiles

        return Checker(WorkingFiles(self._repository), remember_in=self._repository)


def awaits_retry(entry: Entry) -> bool:
    return bool(entry.memory.retry_when) and entry.status not in (*HIDDEN_STATUSES, "resolved")


def checked(repository: Repository, entries: Iterable[Entry]) -> list[Entry]:
    return list(map(Checks(repository).checked, entries))
