"""Keeping the store's vectors up to date, and comparing a query with them."""

import math
import sqlite3
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import mul
from typing import Protocol

from engram_py.cache import access
from engram_py.cache.vectors import Vectors, open_vectors
from engram_py.git.repository import Repository
from engram_py.model.passages import Likeness, passages
from engram_py.semantic.settings import EmbedderFailed, Settings, require_trust
from engram_py.store.config import Config

Progress = Callable[[int, int], None] | None
_BATCH = 32
_FILES_READ_TOGETHER = 200


class Embedder(Protocol):
    identity: str

    def embed(self, texts: Sequence[str]) -> list[list[float]]: ...


class Meaning:
    """Raises EmbedderFailed, from any method, when the embedder cannot be used."""

    def __init__(self, repository: Repository, config: Config, progress: Progress = None) -> None:
        self._repository = repository
        self._progress = progress
        self.settings = Settings.of(config)
        require_trust(repository, self.settings)
        self._embedder: Embedder
        if self.settings.url:
            from engram_py.semantic.endpoint import Endpoint

            self._embedder = Endpoint(self.settings)
        else:
            from engram_py.semantic.local import LocalModel

            self._embedder = LocalModel(self.settings.model, repository.root)

    def probe(self) -> int:
        """The number of dimensions that it answers with."""
        return len(self._embedder.embed(["a test"])[0])

    def catch_up(self) -> None:
        with self._vectors() as vectors:
            self._embed_missing(vectors, None)

    def likenesses(self, query: str) -> dict[str, Likeness]:
        """By file path: how like the query each memory is."""
        wanted = _unit(self._embedder.embed([query])[0])
        with self._vectors() as vectors:
            digests = self._embed_missing(vectors, len(wanted))
            closest = {
                digest: _likeness(_products(data, wanted))
                for digest, data in vectors.get(digests.values(), len(wanted))
            }
        return {path: closest[digest] for path, digest in digests.items() if digest in closest}

    @contextmanager
    def _vectors(self) -> Iterator[Vectors]:
        try:
            with open_vectors(self._repository, self._embedder.identity) as vectors:
                yield vectors
        except sqlite3.DatabaseError as error:
            hint = "Run `engram sync` where the git directory can be written."
            raise EmbedderFailed(f"the vectors cannot be kept ({error})", hint=hint) from None

    def _embed_missing(self, vectors: Vectors, dimensions: int | None) -> dict[str, str]:
        """Returns each memory's digest by path. Every batch is kept, so it can be interrupted."""
        private = self.settings.stays_on_machine
        digests = access.read(self._repository, lambda index: index.digests(private=private))
        known = vectors.digests(dimensions)
        missing = [path for path, digest in digests.items() if digest not in known]
        pending: dict[str, list[str]] = {}
        for done, (digest, texts) in enumerate(self._passages(missing), 1):
            pending[digest] = texts
            if sum(map(len, pending.values())) >= _BATCH:
                self._keep(vectors, pending)
                pending = {}
                if self._progress and done < len(missing):
                    self._progress(done, len(missing))
        self._keep(vectors, pending)
        if self._progress and missing:
            self._progress(len(missing), len(missing))
        return digests

    def _passages(self, paths: list[str]) -> Iterator[tuple[str, list[str]]]:
        """Text and digest are read together, so that no vector is filed under other content."""
        for start in range(0, len(paths), _FILES_READ_TOGETHER):
            chosen = paths[start : start + _FILES_READ_TOGETHER]
            read = access.read(self._repository, lambda index, chosen=chosen: index.texts(chosen))  # type: ignore[misc]
            for digest, title, body in read:
                yield digest, [f"{title}. {passage}".strip() for passage in passages(body)]

    def _keep(self, vectors: Vectors, pending: dict[str, list[str]]) -> None:
        texts = [text for held in pending.values() for text in held]
        made = [
            v
            for n in range(0, len(texts), _BATCH * 2)
            for v in self._embedder.embed(texts[n : n + _BATCH * 2])
        ]
        if len({len(vector) for vector in made}) > 1:
            raise EmbedderFailed("the embedder's vectors differ in length", hint="Try again.")
        units = (_unit(vector).tobytes() for vector in made)
        if made:
            vectors.put(
                {d: b"".join(next(units) for _ in held) for d, held in pending.items()},
                len(made[0]),
            )


def _likeness(cosines: list[float]) -> Likeness:
    """The opening says what a memory is about, and keeps a long one from winning by chance."""
    closest = max(cosines)
    return Likeness((cosines[0] + closest) / 2, cosines.index(closest))


def _unit(vector: list[float]) -> "array[float]":
    length = math.hypot(*vector) or 1.0
    return array("f", [x / length for x in vector])


def _products(data: bytes, wanted: "array[float]") -> list[float]:
    if numpy := sys.modules.get("numpy"):  # the local model has loaded it already
        matrix = numpy.frombuffer(data, numpy.float32).reshape(-1, len(wanted))
        return list((matrix @ numpy.frombuffer(wanted, numpy.float32)).tolist())
    values, size = array("f", data), len(wanted)
    return [sum(map(mul, values[n : n + size], wanted)) for n in range(0, len(values), size)]
