"""Checks on the cache for `doctor`."""

import os
import sqlite3
from contextlib import closing

from engram_py.cache import schema
from engram_py.cache.access import cache_path
from engram_py.git.repository import Repository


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
