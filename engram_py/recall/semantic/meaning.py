"""Keeping the store's vectors up to date, and comparing a query with them."""

import math
import sqlite3
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import methodcaller, mul
from typing import NamedTuple, Protocol

from engram_py.cache import access
from engram_py.cache.vectors import Vectors, open_vectors
from engram_py.git.repository import Repository
from engram_py.recall.semantic.cancellation import abandonable
from engram_py.recall.semantic.settings import EmbedderFailed, Settings, require_trust
from engram_py.store.config import Config
from engram_py.text.passages import CUT_REVISION, Likeness, passages

Progress = Callable[[int, int], None] | None
# The most that text-embeddings-inference takes by default.
_BATCH = 32
_FILES_READ_TOGETHER = 200
_TRY_ANOTHER = "Check `embedder` in .agents/engram.yml, or try another model."


class Embedder(Protocol):
    identity: str

    def embed(self, texts: Sequence[str], prefix: str) -> list[list[float]]: ...


class Coverage(NamedTuple):
    memories: int
    embedded: int
    # The files with a passage that the embedder would not take.
    refused: list[str]


class Meaning:
    """Raises EmbedderFailed, from any method, when the embedder cannot be used."""

    def __init__(self, repository: Repository, config: Config, progress: Progress = None) -> None:
        self._repository = repository
        self._progress = progress
        self.settings = Settings.of(config)
        require_trust(repository, self.settings)
        self._query_prefix = config.embedder_query_prefix
        self._document_prefix = config.embedder_document_prefix
        self._embedder = abandonable(self._open_embedder)

    def _open_embedder(self) -> Embedder:
        if self.settings.url:
            from engram_py.recall.semantic.endpoint import Endpoint

            return Endpoint(self.settings)
        from engram_py.recall.semantic.local import LocalModel

        return LocalModel(self.settings.model, self._repository.root)

    def probe(self) -> int:
        """Embed a test batch like those of `sync`, and return the number of dimensions."""
        texts = [passages("a test " * 1000)[0], *(f"test {n}" for n in range(1, _BATCH))]
        made = self._embed(texts, self._document_prefix)
        if not all(map(any, made)):
            raise EmbedderFailed("the embedder gives no vector for plain text", hint=_TRY_ANOTHER)
        return len(made[0])

    def coverage(self, dimensions: int) -> Coverage:
        digests = self._digests()
        with self._vectors() as vectors:
            is_whole = {
                digest: _is_whole(data, dimensions)
                for digest, data in vectors.get(digests.values(), dimensions)
            }
        embedded = [path for path, digest in digests.items() if digest in is_whole]
        refused = [path for path in embedded if not is_whole[digests[path]]]
        return Coverage(len(digests), len(embedded), refused)

    def catch_up(self) -> None:
        with self._vectors() as vectors:
            self._embed_missing(vectors, None)

    def likenesses(self, query: str) -> dict[str, Likeness]:
        """Return each memory's similarity to the query, by file path."""
        wanted = _unit(self._embed([query], self._query_prefix)[0])
        if not any(wanted):
            raise EmbedderFailed("the embedder refused the query", hint="Word it differently.")
        with self._vectors() as vectors:
            digests = self._embed_missing(vectors, len(wanted))
            closest = {
                digest: _likeness(_dot_products(data, wanted))
                for digest, data in vectors.get(digests.values(), len(wanted))
            }
        return {path: closest[digest] for path, digest in digests.items() if digest in closest}

    def _embed(self, texts: Sequence[str], prefix: str) -> list[list[float]]:
        return abandonable(lambda: self._embedder.embed(texts, prefix))

    def _digests(self) -> dict[str, str]:
        private = self.settings.stays_on_machine
        return access.read(self._repository, lambda index: index.digests(private=private))

    @contextmanager
    def _vectors(self) -> Iterator[Vectors]:
        recipe = f"{self._embedder.identity} {CUT_REVISION} {self._document_prefix}"
        try:
            with open_vectors(self._repository, recipe) as vectors:
                yield vectors
        except sqlite3.DatabaseError as error:
            hint = "Run `engram sync` where the git directory can be written."
            raise EmbedderFailed(f"the vectors cannot be kept ({error})", hint=hint) from None

    def _embed_missing(self, vectors: Vectors, dimensions: int | None) -> dict[str, str]:
        """Returns each memory's digest by path. Every batch is kept, so it can be interrupted."""
        digests = self._digests()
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
            for digest, title, body in access.read(self._repository, methodcaller("texts", chosen)):
                yield digest, [f"{title}. {passage}".strip() for passage in passages(body)]

    def _keep(self, vectors: Vectors, pending: dict[str, list[str]]) -> None:
        texts = [text for held in pending.values() for text in held]
        made: list[list[float]] = []
        for start in range(0, len(texts), _BATCH):
            made += self._embed(texts[start : start + _BATCH], self._document_prefix)
        if len({len(vector) for vector in made}) > 1:
            raise EmbedderFailed("the embedder's vectors differ in length", hint="Try again.")
        units = (_unit(vector).tobytes() for vector in made)
        if made:
            vectors.put(
                {d: b"".join(next(units) for _ in held) for d, held in pending.items()},
                len(made[0]),
            )


def _likeness(cosines: list[float]) -> Likeness:
    """Average the first and best passages' cosines, so a long memory cannot win by chance."""
    closest = max(cosines)
    opening = cosines[0] or closest  # zero if the embedder refused it
    return Likeness((opening + closest) / 2, cosines.index(closest))


def _is_whole(data: bytes, dimensions: int) -> bool:
    values = array("f", data)
    return all(any(values[n : n + dimensions]) for n in range(0, len(values), dimensions))


def _unit(vector: list[float]) -> "array[float]":
    length = math.hypot(*vector) or 1.0
    return array("f", [x / length for x in vector])


def _dot_products(data: bytes, wanted: "array[float]") -> list[float]:
    if numpy := sys.modules.get("numpy"):  # the local model has loaded it already
        matrix = numpy.frombuffer(data, numpy.float32).reshape(-1, len(wanted))
        return list((matrix @ numpy.frombuffer(wanted, numpy.float32)).tolist())
    values, size = array("f", data), len(wanted)
    return [sum(map(mul, values[n : n + size], wanted)) for n in range(0, len(values), size)]
