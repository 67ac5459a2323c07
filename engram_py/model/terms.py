"""Words that FTS5's tokenizer cannot see. The index and the query derive them the same way."""

import re

_CAMEL_HUMP = r"[a-z][A-Z]|[A-Z][A-Z][a-z]{2}"
_CAMEL_PARTS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
# Han, kana, Hangul and Thai, which are written without spaces or with particles attached.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
_SYMBOL_NAMES = {"c++": "cplusplus", "c#": "csharp", "f#": "fsharp", ".net": "dotnet"}

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by
    can could did do does doing don for from had has have how i if in into is it its just me my
    no nor not of on onto or our ours out over s shall should so some such t than that the their
    them then there these they this those through to too up us very was we were what when where
    whether which while who whom why will with would you your aren isn doesn didn won""".split()  # noqa: SIM905
)


def derived_terms(text: str) -> str:
    terms: list[str] = []
    # Most prose has few capitals inside words, so look at whole words only around those.
    for word in [w for w in text.split() if not w.islower() and not w.istitle()]:
        for name in re.findall(r"[A-Za-z][A-Za-z\d]{2,60}", word[:200]):
            terms += camel_parts(name)
    terms += symbol_names(text)
    for run in unspaced_runs(text):
        terms += [*bigrams(run), run[-1]]
    if not text.isascii():
        # Latin words inside an unspaced sentence would be swallowed by it.
        terms += re.findall(
            rf"(?<={_UNSPACED[:-1]})[A-Za-z\d]+|\b[A-Za-z\d]++(?={_UNSPACED})", text
        )
    return " ".join(terms)


def camel_parts(word: str) -> list[str]:
    """Empty for a word that has only one part."""
    return re.findall(_CAMEL_PARTS, word) if re.search(_CAMEL_HUMP, word) else []


def symbol_names(text: str) -> list[str]:
    if "++" not in text and "#" not in text and ".N" not in text and ".net" not in text:
        return []
    found = re.findall(r"(?<![\w.])(?:c\+\+|[cf]#|\.net\b)", text.lower())
    return [_SYMBOL_NAMES[symbol] for symbol in found]


def unspaced_runs(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(_UNSPACED, text)


def bigrams(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
