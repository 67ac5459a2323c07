"""Finding memories by words."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import CORRECTED_TO, Entry
from engram_py.model.scripts import without_prefixes
from engram_py.recall.query import Term, parse_query, quoted, required_phrases
from engram_py.recall.ranking import COLUMN_WEIGHTS, rank
from engram_py.store.config import Config

if TYPE_CHECKING:
    from engram_py.model.passages import Likeness

_CANDIDATES = 40
SHORTEST_CORRECTED = 4
MOST_CORRECTED = 6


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
    shortest = SHORTEST_CORRECTED + (0 if mended else 2)
    unmatched = [
        label
        for label in holders
        if holders.get(f"{label}*") == 0
        and label[0].isalpha()
        and label[-1].isalpha()
        and shortest <= len(label) <= 40
        and not any(map(holders.get, without_prefixes(label)))
    ]
    for word in unmatched[:MOST_CORRECTED]:
        from engram_py.recall.spelling import correction

        if stem := correction(index, word):
            # A stem is not always its own stem, so it is looked up as a prefix if need be.
            exact = index.match_count(quoted(stem))
            term = Term(f"{word}{CORRECTED_TO}{stem}", quoted(stem) + "*" * (not exact))
            mended.append((term, exact or index.match_count(term.expression)))
    return mended if terms else None
