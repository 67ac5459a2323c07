"""The words of decision records in many languages, from vocabulary.yml."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

import yaml

_TABLE: dict[str, dict[str, str]] = yaml.load(
    files(__package__).joinpath("vocabulary.yml").read_text(encoding="utf-8"), yaml.BaseLoader
)
# Scripts from here on attach their particles, or put no space between words.
_FIRST_UNSPACED = "\u3040"
_LETTER = "[a-zà-öø-žа-яё]"
_WILDCARDS = {" ": "[ _-]?", "*": f"{_LETTER}{{0,3}}", "'": "['’]?"}


def phrases(meaning: str, language: str | None = None) -> list[str]:
    tables = [_TABLE[language]] if language else _TABLE.values()
    return [phrase for table in tables if meaning in table for phrase in table[meaning].split(", ")]


@cache
def pattern(meaning: str) -> str:
    """A regular expression for any phrase of this meaning, to be matched ignoring case."""
    longest_first = sorted(dict.fromkeys(phrases(meaning)), key=len, reverse=True)
    spaced = [_spelled(phrase) for phrase in longest_first if phrase < _FIRST_UNSPACED]
    unspaced = [_spelled(phrase) for phrase in longest_first if phrase >= _FIRST_UNSPACED]
    whole_words = [f"(?<!{_LETTER})(?:{'|'.join(spaced)})(?!{_LETTER})"] if spaced else []
    return f"(?:{'|'.join(whole_words + unspaced)})"


def mentions(text: str, meaning: str) -> bool:
    return bool(re.search(pattern(meaning), composed(text), re.IGNORECASE))


def means(text: str, meaning: str) -> bool:
    """Whether the text is a phrase of this meaning and no more."""
    return bool(re.fullmatch(pattern(meaning), composed(text), re.IGNORECASE))


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def letters(text: str) -> str:
    """Only the letters, in lower case and without accents: a key to look a phrase up by."""
    return "".join(_unaccented(char) for char in composed(text).lower() if char.isalpha())


def month_numbers() -> dict[str, int]:
    return {
        name: number
        for language in _TABLE
        for number, spellings in enumerate(phrases("months", language), 1)
        for spelling in spellings.split("|")
        for name in (spelling, letters(spelling))
    }


def _unaccented(char: str) -> str:
    if char >= _FIRST_UNSPACED:
        return char
    return unicodedata.normalize("NFD", char.replace("ł", "l"))[0]


def _spelled(phrase: str) -> str:
    parts = []
    for char in phrase:
        if char in _WILDCARDS:
            parts.append(_WILDCARDS[char])
        elif _unaccented(char) != char:
            parts.append(f"[{char}{_unaccented(char)}]")
        else:
            parts.append(re.escape(char))
    return "".join(parts)
