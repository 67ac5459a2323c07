"""Words that FTS5's tokenizer cannot see. The index and the query derive them the same way."""

import re
from itertools import pairwise

from engram_py.text.scripts import UNSPACED, fold, letters_of, without_prefixes

CAMEL_HUMP = r"[a-z][A-Z]|[A-Z][A-Z][a-z]{2}"
CAMEL_PARTS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
SYMBOL_NAMES = {"c++": "cplusplus", "c#": "csharp", "f#": "fsharp", ".net": "dotnet"}

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by
    can could did do does doing don for from had has have how i if in into is it its just me my
    no nor not of on onto or our ours out over s shall should so some such t than that the their
    them then there these they this those through to too up us very was we were what when where
    whether which while who whom why will with would you your aren isn doesn didn won""".split()  # noqa: SIM905
)


def derived_terms(text: str) -> str:
    terms: list[str] = []
    if not text.isascii():
        terms += _respelt_paragraphs(text)
        text = fold(text)
        terms += _words_within_words(text)
    # Most prose has few capitals inside words, so look at whole words only around those.
    for word in [w for w in text.split() if not w.islower() and not w.istitle()]:
        for name in re.findall(r"[A-Za-z][A-Za-z\d]{2,60}", word[:200]):
            terms += camel_parts(name)
    terms += symbol_names(text)
    return " ".join(terms)


def _respelt_paragraphs(text: str) -> list[str]:
    """All the folded words of each paragraph that folding changes, so that phrases match too."""
    words: list[str] = []
    for paragraph in text.split("\n\n"):
        folded = fold(paragraph)
        if folded != paragraph and words_of(folded) != words_of(paragraph):
            words += words_of(folded)
    return words


def _words_within_words(folded: str) -> list[str]:
    terms: list[str] = []
    for run in unspaced_runs(folded):
        terms += [*bigrams(run), letters_of(run)[-1]]
    # Latin words inside an unspaced sentence would be swallowed by it.
    terms += re.findall(rf"(?<=[{UNSPACED}])[A-Za-z\d]+|\b[A-Za-z\d]++(?=[{UNSPACED}])", folded)
    for word in re.findall(r"\b[\u05d0-\u064a]\w+", folded):
        terms += without_prefixes(word)
    return terms


def words_of(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"[^\W_]+", text)
    import unicodedata

    # Combining marks are part of a word for the tokenizer, and not for `\w`.
    return "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()


def camel_parts(word: str) -> list[str]:
    """Split a camelCase word; empty if it has only one part."""
    return re.findall(CAMEL_PARTS, word) if re.search(CAMEL_HUMP, word) else []


def symbol_names(text: str) -> list[str]:
    if "++" not in text and "#" not in text and ".N" not in text and ".net" not in text:
        return []
    found = re.findall(r"(?<![\w.])(?:c\+\+|[cf]#|\.net\b)", text.lower())
    return [SYMBOL_NAMES[symbol] for symbol in found]


def unspaced_runs(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(f"[{UNSPACED}]+", text)


def bigrams(run: str) -> list[str]:
    return [first + second for first, second in pairwise(letters_of(run))]
