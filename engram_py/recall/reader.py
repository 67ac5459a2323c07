"""One call's reads of the store, and the faults that they worked around."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Protocol, Self, TypeVar

from engram_py.cache import access
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding, WarnedList
from engram_py.store.config import Config, load_config

T = TypeVar("T")


class _HasWarnings(Protocol):
    def _replace(self, *, warnings: Sequence[Finding]) -> Self: ...


Result = TypeVar("Result", bound=_HasWarnings)


class Reader:
    """Reads the store for one call, so no other caller can change its warnings."""

    def __init__(self, repository: Repository, start: str, patience: float) -> None:
        self.repository = repository
        self.start = start
        self.patience = patience
        self.warnings: list[Finding] = []

    @cached_property
    def config(self) -> Config:
        return load_config(self.repository)

    def read(
        self, ask: Callable[[Index], T], revision: str | None = None, *, personal: bool = True
    ) -> T:
        """Run `ask` on the index of the working tree, or of `revision`."""
        config_faults = self.config.findings

        def ask_and_warn(index: Index) -> T:
            # Replaced, since `ask` runs again after a damaged cache has been rebuilt.
            self.warnings[:] = [*config_faults, *index.faults()]
            try:
                return ask(index)
            except EngramError as error:  # an unreadable file may be why it failed
                error.warnings = tuple(self.warnings)
                raise

        if revision is None:
            read = access.read if personal else access.read_without_personal
            return read(self.repository, ask_and_warn, patience=self.patience)
        from engram_py.cache.commits import read_revision

        return read_revision(self.repository, revision, ask_and_warn)

    def read_list(
        self,
        ask: Callable[[Index], Iterable[T]],
        revision: str | None = None,
        *,
        personal: bool = True,
    ) -> WarnedList[T]:
        return self.warned_list(self.read(ask, revision, personal=personal))

    def warned(self, result: Result) -> Result:
        return result._replace(warnings=tuple(self.warnings))

    def warned_list(self, items: Iterable[T]) -> WarnedList[T]:
        result = WarnedList(items)
        result.warnings = list(self.warnings)
        return result

    def from_root(self, path: str) -> str:
        """Make a typed path relative to the root. A path outside the repository is unchanged."""
        inside = self.repository.as_typed(path, self.start)
        return path if inside is None else inside

    def with_citations(self, entry: Entry) -> Entry:
        if not entry.cites_files:
            return entry
        from engram_py.recall.drift import with_citations

        return with_citations(self.repository, entry)
