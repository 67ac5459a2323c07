"""From any text to FTS5 expressions. Raw text never reaches MATCH."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.text.scripts import fold, without_prefixes
from engram_py.text.terms import STOP_WORDS, bigrams, camel_parts, symbol_names, unspaced_runs
from engram_py.text.terms import words_of as words_of

MOST_TERMS = 64
SHORTEST_PREFIX = 4
PREFIX_WEIGHT = 0.3
PART_WEIGHT = 0.5
PAIR_WEIGHT = 0.3
SYNONYM_WEIGHT = 0.8
# How a question about a decision opens. In "why did we choose X", the verb is part of the opening.
# The HTML page uses this too.
ASKING = r"^\W*(?:(?:why|what|how come)\b.{0,40}?\b(?:we|us|you|they|i) [a-z]+|why) "
ASKING_WEIGHT = 0.3
# In "why not X", X is not what was decided.
NEGATED = r"n['o]t\b"


class Term(NamedTuple):
    """One thing to look for. `label` is how it is shown."""

    label: str
    expression: str
    weight: float = 1.0


def check_length(query: str) -> None:
    if len(query) > limits.QUERY_CHARACTERS:
        raise EngramError(
            f"the query is over the limit of {limits.QUERY_CHARACTERS:,} characters",
            hint="Give its key words only.",
        )


def quoted(text: str) -> str:
    return '"' + text.replace('"', " ") + '"'


def asking_and_subject(query: str) -> tuple[str, str]:
    """Split a question into its opening and its subject. Other queries have an empty opening."""
    opening = re.match(ASKING, query, re.IGNORECASE)
    rest = query[opening.end() :].split() if opening else []
    if not opening or STOP_WORDS.issuperset(words_of(" ".join(rest).lower())):
        return "", query
    from engram_py.text.words import EVERYDAY

    filler = list(takewhile(lambda word: word in STOP_WORDS or f" {word} " in EVERYDAY, rest[:-1]))
    return " ".join([opening[0], *filler]), " ".join(rest[len(filler) :])


def parse_query(query: str, synonyms: Sequence[Sequence[str]] = ()) -> list[Term]:
    check_length(query)
    query = fold(query)
    terms = [term for chunk in query.split() for term in _terms_of(chunk)]
    words = [word.lower() for word in words_of(query)]
    if not terms:  # nothing but stop words
        terms = [_word(word) for word in words]
    for pair in pairwise(words):
        if STOP_WORDS.isdisjoint(pair) and not unspaced_runs("".join(pair)):
            terms.append(_word(" ".join(pair), PAIR_WEIGHT))
    spaced = f" {' '.join(words)} "
    for group in synonyms:
        forms = [" ".join(words_of(fold(form))) for form in group]
        if any(f" {form} " in spaced or f" {form}s " in spaced for form in forms):
            terms += [_word(form, SYNONYM_WEIGHT) for form in forms if form]
    strongest = {term.expression: term for term in sorted(terms, key=lambda term: term.weight)}
    return sorted(strongest.values(), key=lambda term: -term.weight)[:MOST_TERMS]


def required_phrases(query: str) -> str:
    """An expression for what the query puts in double quotes; empty if nothing."""
    parts = []
    for phrase in fold(query).replace("“", '"').replace("”", '"').split('"')[1:-1:2]:
        for run in unspaced_runs(phrase):
            parts.append(quoted(" ".join(bigrams(run))) if bigrams(run) else quoted(run) + "*")
            phrase = phrase.replace(run, "\n", 1)
        parts += [quoted(" ".join(words)) for words in map(words_of, phrase.split("\n")) if words]
    return " AND ".join(parts[:MOST_TERMS])


def _terms_of(chunk: str) -> Iterator[Term]:
    yield from (Term(name, quoted(name)) for name in symbol_names(chunk))
    for run in unspaced_runs(chunk):
        yield from (Term(pair, quoted(pair)) for pair in bigrams(run))
        if not bigrams(run):
            yield Term(run, quoted(run) + "*")
        chunk = chunk.replace(run, " ", 1)
    words = words_of(chunk)
    if len(words) > 1 and not STOP_WORDS.issuperset(map(str.lower, words)):
        yield _word(" ".join(words))
    for word in words:
        yield from (_word(p, PART_WEIGHT) for p in camel_parts(word) if p.lower() not in STOP_WORDS)
        if word.lower() not in STOP_WORDS:
            yield _word(word)
            yield from (_word(bare, PART_WEIGHT) for bare in without_prefixes(word))
            if len(word) >= SHORTEST_PREFIX:
                yield Term(f"{word.lower()}*", quoted(word.lower()) + "*", PREFIX_WEIGHT)


def _word(text: str, weight: float = 1.0) -> Term:
    return Term(text.lower(), quoted(text.lower()), weight)
