"""Finding memories by words, and narrowing by topic, kind, status and file."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import CORRECTED_TO, Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import EFFECTIVE_STATUSES, KINDS, OUTCOMES
from engram_py.model.paths import bare_path, covers, lookup_keys
from engram_py.recall.query import Term, parse_query, quoted, required_phrases
from engram_py.recall.ranking import COLUMN_WEIGHTS, rank
from engram_py.store.config import Config

if TYPE_CHECKING:
    from engram_py.model.passages import Likeness

_CANDIDATES = 40
_SHORTEST_CORRECTED = 4
_MOST_CORRECTED = 6
_PATH_ANCHORS = ("path", "cited")


def search(
    index: Index,
    query: str,
    only: Filter,
    limit: int,
    config: Config | None = None,
    likenesses: "Mapping[str, Likeness] | None" = None,
) -> list[Entry]:
    """A query without words lists the newest memories."""
    terms = _mended(index, parse_query(query, config.synonyms if config else ()))
    if terms is None:
        return index.entries(only, limit)
    expression = " OR ".join(term.expression for term, _ in terms)
    only = _with_phrases(index, query, only)
    rows = (
        index.best_matches(expression, COLUMN_WEIGHTS, only, max(limit, _CANDIDATES))
        if terms
        else []
    )
    if not likenesses or not config:
        return rank(index, terms, rows, limit)
    from engram_py.recall.fusion import fuse

    by_words = rank(index, terms, rows, len(rows))
    return fuse(index, by_words, likenesses, only, config.embedder_fusion, limit)


def _with_phrases(index: Index, query: str, only: Filter) -> Filter:
    required = required_phrases(query)
    if not required:
        return only
    holding = set(index.matching_rows(required))
    return only._replace(rows=sorted(holding if only.rows is None else holding & set(only.rows)))


def _mended(index: Index, terms: list[Term]) -> list[tuple[Term, int]] | None:
    """The terms that match, each with how many memories; None if there were no terms."""
    holders = {term.label: index.match_count(term.expression) for term in terms}
    mended = [(term, holders[term.label]) for term in terms if holders[term.label]]
    # Alone, a short word is more likely absent than misspelt.
    shortest = _SHORTEST_CORRECTED + (0 if mended else 2)
    unmatched = [
        label
        for label in holders
        if holders.get(f"{label}*") == 0
        and label[0].isalpha()
        and label[-1].isalpha()
        and shortest <= len(label) <= 40
    ]
    for word in unmatched[:_MOST_CORRECTED]:
        from engram_py.recall.spelling import correction

        if stem := correction(index, word):
            # A stem is not always its own stem, so it is looked up as a prefix if need be.
            exact = index.match_count(quoted(stem))
            term = Term(f"{word}{CORRECTED_TO}{stem}", quoted(stem) + "*" * (not exact))
            mended.append((term, exact or index.match_count(term.expression)))
    return mended if terms else None


def make_filter(
    index: Index,
    *,
    topic: str | None = None,
    kind: str | None = None,
    status: str | None = None,
    file: str | None = None,
    include_hidden: bool = False,
) -> Filter:
    """`kind` and `status` may list several, with commas."""
    kinds = _choices("kind", kind, KINDS)
    wanted = _choices("status", status, (*EFFECTIVE_STATUSES, "accepted", *OUTCOMES))
    # `open` is an outcome among verifications, and another word for active elsewhere.
    outcomes = [w for w in wanted if w in OUTCOMES and (w != "open" or kinds == ["verification"])]
    return Filter(
        kinds=kinds,
        statuses=[
            "active" if w in ("accepted", "open") else w for w in wanted if w not in outcomes
        ],
        outcomes=outcomes,
        include_hidden=include_hidden,
        topic=topic or "",
        rows=None if file is None else rows_about(index, [bare_path(file)], within=True),
    )


def rows_about(index: Index, paths: Sequence[str], *, within: bool = False) -> list[int]:
    """Memories whose paths or citations cover one of these; with `within`, or lie under one."""
    by_key: dict[str, list[str]] = {}
    for path in paths:
        for key in lookup_keys(path):
            by_key.setdefault(key, []).append(path)
    rows = {
        anchor.row
        for anchor in index.anchors(_PATH_ANCHORS, by_key)
        if any(covers(anchor.value, path) for path in by_key[anchor.key])
    }
    if rows:  # a change that cites a file speaks for its target
        targets = [
            e.memory.target
            for e in index.entries(Filter(["change"], include_hidden=True, rows=list(rows)))
        ]
        rows.update(index.rows_of_files(entry.file_path for entry in index.with_ids(targets)))
    for path in paths if within else ():
        rows.update(anchor.row for anchor in index.anchors_within(_PATH_ANCHORS, path))
    return sorted(rows)


def _choices(name: str, given: str | None, known: Sequence[str]) -> list[str]:
    words = (given or "").lower().replace("-", "_").replace(",", " ").split()
    for word in words:
        if word not in known:
            raise EngramError(
                f"{word!r} is not a known {name}", hint=f"Use one of: {', '.join(known)}."
            )
    return words
