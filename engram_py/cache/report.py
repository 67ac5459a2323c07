"""The cache's own state, for `sync`, the MCP server and `doctor`."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

from engram_py.cache import schema
from engram_py.cache.access import cache_path
from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.model.finding import ERROR, Finding

# Findings that leave every file readable and every id distinct: `validate` fails, not sync.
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


def cache_damage(repository: Repository) -> str | None:
    """What is wrong with the cache; None when it is whole, absent, busy or of another version."""
    import sqlite_utils

    path = cache_path(repository)
    if not os.path.isfile(path) or schema.sqlite_shortfall():
        return None
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            db = sqlite_utils.Database(connection, execute_plugins=False)
            [(verdict,), *_] = db.execute("pragma integrity_check").fetchall()
            if verdict != "ok":
                return " ".join(str(verdict).split())
            if db.execute("pragma user_version").fetchone()[0] == schema.VERSION:
                # The pragma does not compare the index with the text.
                db.execute("insert into texts_fts(texts_fts, rank) values ('integrity-check', 1)")
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_READONLY")):
            return str(error)
    return None
