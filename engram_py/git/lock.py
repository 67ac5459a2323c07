"""A lock between processes, released even if its holder is killed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 60


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold the lock for the block. Raises TimeoutError after a minute of waiting.

    It is SQLite's lock on an empty file, since a lock library takes longer to import than a write.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with ExitStack() as held:
        try:
            connection = sqlite3.connect(path, timeout=_PATIENCE_SECONDS)
            held.callback(connection.close)
            connection.execute("pragma journal_mode = memory")
            connection.execute("begin exclusive")
        except sqlite3.Error as error:
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            raise (TimeoutError if is_busy else OSError)(0, str(error), path) from None
        yield
