"""The one way into the cache: catch up with the files, then answer, whatever state it is in."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from engram_py.cache import rows, schema
from engram_py.cache.index import Delta, Index, Source, as_blob, path_of
from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError
from engram_py.store.folder import UNSETTLED, Folder

T = TypeVar("T")
PATIENCE_SECONDS = 5.0
_UNAVAILABLE = ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "FULL", "IOERR", "PERM", "PROTOCOL")


def cache_path(repository: Repository) -> str:
    return os.path.join(repository.git_dir, "engram.db")


def read(
    repository: Repository, ask: Callable[[Index], T], *, patience: float = PATIENCE_SECONDS
) -> T:
    """Sync the cache and return `ask(index)`. `ask` must only read: damage causes a retry."""
    path = cache_path(repository) if repository.keeps_state else None
    return read_source(path, Folder(repository, personal=True), ask, patience)


def read_without_personal(
    repository: Repository, ask: Callable[[Index], T], *, patience: float = PATIENCE_SECONDS
) -> T:
    """Like `read`, for answers that others may see: this index never held a personal memory."""
    path = cache_path(repository)
    if Folder(repository, personal=True).personal_dir:
        path = os.path.join(repository.git_dir, "engram-clone.db")
    return read_source(path if repository.keeps_state else None, Folder(repository), ask, patience)


def read_source(
    path: str | None, source: Source, ask: Callable[[Index], T], patience: float = PATIENCE_SECONDS
) -> T:
    for _ in range(2):
        if path is None or os.path.islink(path):
            break
        identity = _identity(path)
        try:
            with closing(_connect(path, patience)) as connection:
                return _answer(connection, source, ask)
        # Damaged rows can also surface as bad JSON or bad text, which are ValueErrors.
        except (sqlite3.DatabaseError, ValueError) as error:
            if is_unavailable(error):
                break
            schema.require_sqlite()
            # Another process may have replaced the damaged file already.
            if identity == _identity(path):
                discard(path)
    return _answer_from_memory(path, source, ask)


def discard(path: str) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        with suppress(OSError):
            os.unlink(path + suffix)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def is_unavailable(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return name.startswith(_UNAVAILABLE)


def _connect(path: str, patience: float) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=patience, isolation_level=None)


def _answer_from_memory(path: str | None, source: Source, ask: Callable[[Index], T]) -> T:
    if path and os.path.isfile(path):
        # Starting from a copy spares parsing every file.
        with (
            suppress(sqlite3.DatabaseError, ValueError),
            closing(_connect(":memory:", 0)) as copy,
        ):
            with closing(_connect(path, 0)) as stored:
                # A backup waits for a lock for ever, so take it first.
                stored.execute("begin")
                _has_schema(stored)
                stored.backup(copy)
            return _answer(copy, source, ask)
    with closing(_connect(":memory:", 0)) as connection:
        return _answer(connection, source, ask)


def _has_schema(connection: sqlite3.Connection) -> bool:
    """False for a new database; raises for one that another version or program wrote."""
    [(version,)] = connection.execute("pragma user_version").fetchall()
    if version == schema.VERSION:
        return True
    if connection.execute("select 1 from sqlite_master limit 1").fetchall():
        raise sqlite3.DatabaseError("another schema")
    return False


def _answer(connection: sqlite3.Connection, source: Source, ask: Callable[[Index], T]) -> T:
    version = _data_version(connection)
    listing = source.listing()
    # One read transaction from the check to the answer, so that no sync comes between.
    connection.execute("begin")
    if _has_schema(connection) and _is_fresh(connection, source, listing):
        return ask(Index(connection, Delta()))
    from engram_py.cache import sync

    connection.execute("rollback")
    connection.execute("pragma synchronous = normal")
    connection.execute("begin immediate")
    # Another process has synced meanwhile, perhaps to files that are newer than our listing.
    if _data_version(connection) != version:
        listing = source.listing()
    if not _has_schema(connection):
        schema.create(connection)
    delta = sync.apply(connection, source, listing)
    # Answered before the lock is given up, since the next process may sync to another commit.
    try:
        answer = ask(Index(connection, delta))
    except EngramError:
        connection.execute("commit")
        raise
    connection.execute("commit")
    return answer


def _data_version(connection: sqlite3.Connection) -> int:
    """Return a number that changes when another connection commits."""
    [(version,)] = connection.execute("pragma data_version").fetchall()
    return int(version)


def _is_fresh(connection: sqlite3.Connection, source: Source, listing: list[str]) -> bool:
    blob = as_blob(listing)
    if rows.get_meta(connection, "listing") != blob:
        return False
    if f"|{UNSETTLED}".encode() not in blob:
        return True
    from engram_py.cache import sync

    unsettled = [path_of(line) for line in listing if line[-1] == UNSETTLED]
    return sync.contents_match(connection, source, unsettled)
