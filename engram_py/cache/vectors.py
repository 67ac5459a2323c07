"""Embeddings, keyed by model and file content, to outlive a branch switch or a rebuild."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from engram_py.cache.access import discard, is_unavailable
from engram_py.git.repository import Repository

_TABLE = """create table if not exists vectors (
    model text, digest text, dimensions integer, passages blob, primary key (model, digest))"""


class Vectors:
    """`passages` is a file's unit vectors, end to end, as 32-bit floats."""

    def __init__(self, connection: sqlite3.Connection, model: str) -> None:
        self._connection = connection
        self._model = model

    def digests(self, dimensions: int | None) -> set[str]:
        sql = "select digest from vectors where model = ? and dimensions = coalesce(?, dimensions)"
        return {digest for (digest,) in self._connection.execute(sql, (self._model, dimensions))}

    def get(self, digests: Iterable[str], dimensions: int) -> Iterator[tuple[str, bytes]]:
        sql = """select digest, passages from vectors
            where model = ? and dimensions = ? and digest in (select value from json_each(?))"""
        return self._connection.execute(sql, (self._model, dimensions, json.dumps(list(digests))))

    def put(self, passages: dict[str, bytes], dimensions: int) -> None:
        rows = [(self._model, digest, dimensions, data) for digest, data in passages.items()]
        with self._connection:
            self._connection.executemany("insert or replace into vectors values (?,?,?,?)", rows)


@contextmanager
def open_vectors(repository: Repository, model: str) -> Iterator[Vectors]:
    """A damaged file is discarded, so the next call starts afresh."""
    path = repository.clone_state("vectors.db") if repository.keeps_state else ":memory:"
    with suppress(OSError):
        if repository.keeps_state:
            os.makedirs(repository.clone_state(), exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(_TABLE)
            yield Vectors(connection, model)
    except sqlite3.DatabaseError as error:
        if not is_unavailable(error):
            discard(path)
        raise
