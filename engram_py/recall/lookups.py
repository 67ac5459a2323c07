"""What the library's reads return: searches, lists, one memory, and its lineage."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import WARNING, Finding, WarnedList
from engram_py.recall import history
from engram_py.recall.checks import Checks, checked
from engram_py.recall.filters import make_filter
from engram_py.recall.reader import Reader
from engram_py.recall.refs import find_one

if TYPE_CHECKING:
    from engram_py.cache.report import SyncReport
    from engram_py.recall.semantic.meaning import Meaning

T = TypeVar("T")
OnEmbedding = Callable[[int, int], None] | None


def search(
    reader: Reader,
    query: str,
    limit: int,
    filters: dict[str, Any],
    *,
    revision: str | None,
    all_branches: bool,
    on_embedding: OnEmbedding,
) -> WarnedList[Entry]:
    from engram_py.recall.query import check_length
    from engram_py.recall.search import search as search_index

    check_length(query)
    if all_branches and revision is not None:
        raise EngramError("--ref and --all-branches do not go together", hint="Give one.")
    likenesses = None
    failures: list[Finding] = []
    if revision is None and not all_branches and any(map(str.isalnum, query)):
        likenesses, failures = _by_meaning(reader, on_embedding, lambda m: m.likenesses(query))

    def narrow(index: Index) -> Filter:
        return _filter(reader, index, filters)

    def find(index: Index, only: Filter, most: int) -> list[Entry]:
        return search_index(index, query, only, most, reader.config, likenesses)

    if all_branches:
        from engram_py.git.objects import reading
        from engram_py.recall.across import across_branches

        with reading(reader.repository, many_commits=True) as objects:
            return reader.warned_list(across_branches(objects, narrow, find, limit))
    found = reader.read(lambda index: find(index, narrow(index), limit), revision)
    reader.warnings += failures
    if not revision:
        found = checked(reader.repository, map(reader.with_citations, found))
    return reader.warned_list(found)


def newest(
    reader: Reader, limit: int | None, filters: dict[str, Any], revision: str | None
) -> WarnedList[Entry]:
    found = reader.read(
        lambda index: index.entries(_filter(reader, index, filters), limit), revision
    )
    if not revision:
        found = checked(reader.repository, found)
    return reader.warned_list(found)


def sync(reader: Reader, on_embedding: OnEmbedding, *, rebuild: bool, embed: bool) -> "SyncReport":
    from engram_py.cache import access
    from engram_py.cache.report import SyncReport

    if rebuild:
        access.discard(access.cache_path(reader.repository))
    report = access.read(reader.repository, SyncReport.of)
    failures: list[Finding] = []
    if embed:
        _, failures = _by_meaning(reader, on_embedding, lambda meaning: meaning.catch_up())
    return report._replace(problems=[*reader.config.findings, *report.problems, *failures])


def _filter(reader: Reader, index: Index, filters: dict[str, Any]) -> Filter:
    if filters.get("file"):
        filters = filters | {"file": reader.from_root(filters["file"])}
    return make_filter(index, **filters)


def _by_meaning(
    reader: Reader, on_embedding: OnEmbedding, use: Callable[["Meaning"], T]
) -> tuple[T | None, list[Finding]]:
    """Return `use`'s result and warnings. The result is None if the embedder is absent or fails."""
    if not reader.config.has_embedder:
        return None, []
    from engram_py.recall.semantic.meaning import Meaning
    from engram_py.recall.semantic.settings import EmbedderFailed

    try:
        return use(Meaning(reader.repository, reader.config, on_embedding)), []
    except EmbedderFailed as error:
        message = f"searching by keywords only: {error.message}"
        return None, [Finding("embedder", WARNING, message, error.hint)]


def show(reader: Reader, ref: str | int, revision: str | None) -> Entry:
    entry = reader.read(lambda index: find_one(index, ref, to_read=True), revision)
    if not revision:
        entry = Checks(reader.repository).checked(reader.with_citations(entry))
    return reader.warned(entry)


def why(reader: Reader, subject: str) -> WarnedList[history.Event]:
    path = reader.from_root(subject)
    events = reader.read(lambda index: history.why(index, subject, path, reader.repository.root))
    retries = Checks(reader.repository)
    return reader.warned_list(
        event._replace(entry=retries.checked(event.entry)) for event in events
    )
