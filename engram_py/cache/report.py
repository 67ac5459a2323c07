"""What `sync` tells its caller."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.model.finding import ERROR, Finding

# These leave every file readable and every id distinct; `validate` is the gate for them.
_DISPUTES = ("conflict", "parked", "cycle", "self-reference")


class SyncReport(NamedTuple):
    applied: tuple[int, ...]
    rolled_back: tuple[int, ...]
    updated: tuple[int, ...]
    active: int
    problems: list[Finding]

    @classmethod
    def of(cls, index: Index) -> "SyncReport":
        return cls(*index.delta, index.count(), index.findings())

    @property
    def warnings(self) -> list[Finding]:
        """The problems, under the name that other results give them."""
        return self.problems

    @property
    def ok(self) -> bool:
        return not any(p.severity == ERROR and p.code not in _DISPUTES for p in self.problems)

    def __str__(self) -> str:
        return (
            f"engram: +{len(self.applied)} applied, -{len(self.rolled_back)} rolled back, "
            f"{len(self.updated)} updated ({self.active} active)"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "applied": len(self.applied),
            "rolled_back": len(self.rolled_back),
            "updated": len(self.updated),
            "active": self.active,
            "problems": [problem.to_json() for problem in self.problems],
        }


class StoreStatus(NamedTuple):
    active: int
    superseded: int
    embedder_enabled: bool
    db_path: str
    last_sync_at: str | None
    warnings: Sequence[Finding] = ()

    @classmethod
    def of(cls, index: Index, db_path: str, *, embedder_enabled: bool) -> "StoreStatus":
        superseded = index.count(Filter(statuses=["superseded"]))
        return cls(index.count(), superseded, embedder_enabled, db_path, index.synced_at())
