"""From any text to FTS5 expressions. Raw text never reaches MATCH."""

import re
from typing import NamedTuple

from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.model.terms import STOP_WORDS, bigrams, camel_parts, symbol_names, unspaced_runs

_MOST_TERMS = 64
_SHORTEST_PREFIX = 4
_PREFIX_WEIGHT = 0.3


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


def words_of(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"[^\W_]+", text)
    import unicodedata

    # Combining marks are part of a word for the tokenizer, and not for `\w`.
    return "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()


def parse_query(query: str) -> list[Term]:
    check_length(query)
    terms: list[Term] = []
    common: list[Term] = []
    for chunk in query.split():
        terms += [Term(name, quoted(name)) for name in symbol_names(chunk)]
        for run in unspaced_runs(chunk):
            terms += [Term(pair, quoted(pair)) for pair in bigrams(run)]
            terms += [Term(run, quoted(run) + "*")] * (len(run) == 1)
            chunk = chunk.replace(run, " ")
        words = words_of(chunk)
        parts = [part for word in words for part in camel_parts(word)]
        if len(words) > 1 and not STOP_WORDS.issuperset(map(str.lower, words)):
            terms.append(_word(" ".join(words)))
        terms += [_word(part, 0.5) for part in parts if part.lower() not in STOP_WORDS]
        for word in words:
            (common if word.lower() in STOP_WORDS else terms).append(_word(word))
            if len(word) >= _SHORTEST_PREFIX and word.lower() not in STOP_WORDS:
                terms.append(Term(f"{word.lower()}*", quoted(word.lower()) + "*", _PREFIX_WEIGHT))
    strongest = {term.expression: term for term in sorted(terms or common, key=lambda t: t.weight)}
    return sorted(strongest.values(), key=lambda term: -term.weight)[:_MOST_TERMS]


def _word(text: str, weight: float = 1.0) -> Term:
    return Term(text.lower(), quoted(text.lower()), weight)
