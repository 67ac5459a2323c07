"""Finding memories by words."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from engram_py.cache.index import Filter, Index
from engram_py.cache.schema import stem_of
from engram_py.model.entry import CORRECTED_TO, Entry
from engram_py.recall.query import (
    ASKING_WEIGHT,
    NEGATED,
    Term,
    asking_and_subject,
    check_length,
    parse_query,
    quoted,
    required_phrases,
)
from engram_py.recall.ranking import COLUMN_WEIGHTS, rank
from engram_py.store.config import Config
from engram_py.text.scripts import without_prefixes
from engram_py.text.terms import STOP_WORDS, words_of

if TYPE_CHECKING:
    from engram_py.text.passages import Likeness

_CANDIDATES = 40
SHORTEST_CORRECTED = 4
_LONGEST_CORRECTED = 40
MOST_CORRECTED = 6

_LONG_WORD = 9


def search(
    index: Index,
    query: str,
    only: Filter,
    limit: int,
    config: Config | None = None,
    likenesses: "Mapping[str, Likeness] | None" = None,
) -> list[Entry]:
    """A query without words lists the newest memories."""
    check_length(query)
    asking, subject = asking_and_subject(query)
    asked = parse_query(subject, config.synonyms if config else ())
    if not asked:
        return index.entries(only, limit)
    terms = _matching_terms(index, asked)
    expression = " OR ".join(term.expression for term, _ in terms)
    only = _with_phrases(index, query, only)
    rows = []
    if terms:
        rows = index.best_matches(expression, COLUMN_WEIGHTS, only, max(limit, _CANDIDATES))
    # The question's opening words add no candidates, and only break ties.
    for word in dict.fromkeys(w for w in words_of(asking.lower()) if w not in STOP_WORDS):
        terms.append((Term(word, quoted(word), ASKING_WEIGHT), index.match_count(quoted(word))))
    by_decision = bool(asking) and not re.search(NEGATED, asking.lower())
    if not likenesses or not config:
        return rank(index, terms, rows, limit, by_decision=by_decision)
    from engram_py.recall.fusion import fuse

    by_words = rank(index, terms, rows, len(rows), by_decision=by_decision)
    return fuse(index, by_words, likenesses, only, config.embedder_fusion, limit)


def _with_phrases(index: Index, query: str, only: Filter) -> Filter:
    required = required_phrases(query)
    if not required:
        return only
    holding = set(index.matching_rows(required))
    if only.rows is not None:
        holding.intersection_update(only.rows)
    return only._replace(rows=sorted(holding))


def _matching_terms(index: Index, terms: list[Term]) -> list[tuple[Term, int]]:
    """Return matching terms and corrections of misspelt ones, each with its count of memories."""
    holders = {term.label: index.match_count(term.expression) for term in terms}
    matching = [(term, holders[term.label]) for term in terms if holders[term.label]]
    # Alone, a short word is more likely absent than misspelt.
    shortest = SHORTEST_CORRECTED if matching else SHORTEST_CORRECTED + 2
    misspelt = [word for word in holders if len(word) >= shortest and _is_unknown(word, holders)]
    for word in misspelt[:MOST_CORRECTED]:
        if stem := correction(index, word):
            expression = quoted(stem)
            # A stem is not always its own stem, so it is looked up as a prefix if need be.
            if not index.match_count(expression):
                expression += "*"
            term = Term(f"{word}{CORRECTED_TO}{stem}", expression)
            matching.append((term, index.match_count(expression)))
    return matching


def _is_unknown(word: str, holders: Mapping[str, int]) -> bool:
    """Whether it looks like a word, and no memory holds it in any form."""
    if not (word[0].isalpha() and word[-1].isalpha()) or len(word) > _LONGEST_CORRECTED:
        return False
    return holders.get(f"{word}*") == 0 and not any(map(holders.get, without_prefixes(word)))


def correction(index: Index, word: str) -> str | None:
    """The stem nearest to the word's: one typo away, or two in a long word."""
    typed = stem_of(word)
    allowed = 2 if len(typed) >= _LONG_WORD else 1
    near = []
    for stem, holders in index.stems_starting(typed[0]):
        if not _could_be_near(stem, typed, allowed):
            continue
        # A typo in the ending keeps the stemmer from taking it off.
        distance = min(_distance(stem, typed), _distance(stem, word), _distance(stem + "e", word))
        if distance <= allowed:
            near.append((distance, -holders, stem))
    return min(near)[2] if near else None


def _could_be_near(stem: str, typed: str, allowed: int) -> bool:
    """A quick test, which spares most stems the edit distance."""
    if abs(len(stem) - len(typed)) > allowed + 1:
        return False
    return len(set(stem).symmetric_difference(typed)) <= 2 * allowed + 1


def _distance(first: str, second: str) -> int:
    """Letters added, dropped, changed or swapped (optimal string alignment)."""
    earlier: list[int] = []
    previous = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        row = [i]
        for j, b in enumerate(second, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (a != b)))
            if i > 1 and j > 1 and a == second[j - 2] and b == first[i - 2]:
                row[-1] = min(row[-1], earlier[j - 2] + 1)
        earlier, previous = previous, row
    return previous[-1]
