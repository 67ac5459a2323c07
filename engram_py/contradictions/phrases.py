"""A clause as phrases of stemmed words, split at its prepositions."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engram_py.model.terms import STOP_WORDS
from engram_py.model.words import stem

_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_PREPOSITIONS = frozenset(
    """for as in on at to from with by inside into over through via during between when while
    under within per against across without outside before after unless until that""".split()  # noqa: SIM905
)
# Words that a rule can gain or lose and still say the same.
_FILLER = frozenset(
    map(
        stem,
        """use used using adopt choose prefer keep kept put go goes make contain include touch
        allow permit enable require need must may always never every each one anything anywhere
        ever even only directly straight time turn set add introduce switch rely get again
        new own stay live happen come take run done able carry attach leave let port move write
        still whatever""".split(),  # noqa: SIM905
    )
)
_IRREGULAR = {
    "written": "write",
    "built": "build",
    "sent": "send",
    "held": "hold",
    "shown": "show",
    "fed": "feed",
    "thrown": "throw",
    "caught": "catch",
    "hidden": "hide",
    "taken": "take",
    "given": "give",
    "drawn": "draw",
    "frozen": "freeze",
}


class Phrase(NamedTuple):
    # Empty for the phrase that starts a clause.
    preposition: str
    words: tuple[str, ...]


def phrases_of(text: str) -> list[Phrase]:
    found: list[tuple[str, list[str]]] = [("", [])]
    # "non-root" is not "root".
    for written in _WORD.findall(re.sub(r"(?i)\bnon-", "non", text.replace("’", "'"))):
        if written.lower() in _PREPOSITIONS:
            found.append((written.lower(), []))
        elif word := _stemmed(written, may_be_name=bool(found[-1][0]) and written.istitle()):
            found[-1][1].append(word)
    return [Phrase(preposition, tuple(words)) for preposition, words in found if words]


def words_in(phrases: Iterable[Phrase]) -> set[str]:
    return {word for phrase in phrases for word in phrase.words}


def names_in(text: str) -> list[set[str]]:
    """The words of each product's name or piece of code, known by capitals or backticks."""
    names = re.findall(r"`([^`]+)`", text)
    is_title_case = not re.search(r"\b[a-z]{5}", text)
    if not is_title_case:
        names += re.findall(r"(?<=[^.!?:;][ (-])[A-Z]\w+(?: [A-Z]\w+)*", text)
    names += re.findall(r"\b\w+[A-Z]\w*", text)
    return [words for name in names if (words := words_in(phrases_of(name)))]


def capitalised_runs(text: str) -> list[set[str]]:
    """The words of what may be one name. An owner goes with its noun, as in "Unity's camera"."""
    runs = re.findall(r"\b[A-Z]\w+(?:[ -][A-Z]\w+|['’]s \w+)*", text)
    return [words_in(phrases_of(run)) for run in runs]


def _stemmed(written: str, *, may_be_name: bool) -> str:
    """Empty for a word that says nothing. "On Switch" and "in Go" do say something."""
    written = written.lower().partition("'")[0]
    word = stem(re.sub(r"(?<=\w{4})able$", "ed", _IRREGULAR.get(written, written)))
    is_empty = written in STOP_WORDS or (word in _FILLER and not may_be_name)
    return "" if is_empty else word
