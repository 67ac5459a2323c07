"""Marking the memories whose retry is due. Only one with conditions loads or reads anything."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES

if TYPE_CHECKING:
    from engram_py.recall.retry.checker import Checker


class Retries:
    """Lasts for one answer, and reads each file of the working tree once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    @cached_property
    def _checker(self) -> "Checker":
        from engram_py.recall.retry.checker import Checker
        from engram_py.recall.retry.files import WorkingFiles

        return Checker(WorkingFiles(self._repository), remember_in=self._repository)

    def checked(self, entry: Entry) -> Entry:
        if not awaits_retry(entry):
            return entry
        return entry._replace(retry_due=self._checker.reason(entry.memory))


def awaits_retry(entry: Entry) -> bool:
    return bool(entry.memory.retry_when) and entry.status not in (*HIDDEN_STATUSES, "resolved")


def with_retries(repository: Repository, entries: Iterable[Entry]) -> list[Entry]:
    return list(map(Retries(repository).checked, entries))
