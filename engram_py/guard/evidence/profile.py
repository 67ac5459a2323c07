"""One memory, in the terms by which a proposal can meet it."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from engram_py.model.bans import Literal, is_plain, literals_in, telling
from engram_py.model.entry import Entry
from engram_py.model.sides import BANNED, SUBJECT, Span, spans
from engram_py.model.words import (
    split_words,
    stem,
    telling_stems,
)


class Profile(NamedTuple):
    entry: Entry
    literals: list[Literal]
    # Words by stem and pairs of stems, each with its most forbidding side.
    words: dict[str, int]
    pairs: dict[tuple[str, str], int]
    # Stems that are not everyday words: of the title, and of each thing that is banned.
    title: set[str]
    bans: list[set[str]]


@lru_cache(maxsize=256)
def profile_of(entry: Entry) -> Profile:
    """Worked out for each candidate of a query: doing it for all at sync would slow a rebuild.

    A server or a backtest meets the same memories again, so it is shared and must not be changed.
    """
    memory = entry.memory
    profile = Profile(
        entry,
        literals=[],
        words={},
        pairs={},
        title=set(telling_stems(memory.title)),
        bans=[],
    )
    # The most forbidding side comes last, and so overwrites the others.
    found = [span for span in spans(memory, entry.status) if span.text.strip()]
    found += [Span(topic, SUBJECT) for topic in memory.topics]
    for span in sorted(found, key=lambda span: -span.side):
        # An address shares its words with every other.
        words = [word for word in span.text.split() if "://" not in word]
        text = " ".join(words)
        # Most of any prose is plain lower-case words, which are neither code nor names.
        is_all_plain = is_plain(text.replace(" ", "").replace(",", ""))
        unqualified = words if is_all_plain else map(_unqualified, words)
        stems = list(map(stem, split_words(" ".join(unqualified))))
        profile.words.update(dict.fromkeys(stems, span.side))
        profile.pairs.update(dict.fromkeys(pairwise(stems), span.side))
        if not is_all_plain:
            profile.literals.extend(literals_in(span._replace(text=text)))
        if span.side == BANNED:
            profile.bans.extend(_bans(text))
    return profile._replace(literals=telling(profile.literals))


def _bans(text: str) -> list[set[str]]:
    items = text.replace(" or ", ",").replace(" and ", ",").split(",")
    return [set(stems) for item in items if (stems := telling_stems(item))]


def _unqualified(word: str) -> str:
    """`java.util.Optional` and `gpt-4o` match whole, and never by what other names share."""
    if word.isalpha():
        return word
    if "-" in word.lstrip("`-") and any(map(str.isdigit, word)) and word.lstrip("`")[0].isalpha():
        return ""
    *qualifiers, last = word.rstrip(".").split(".")
    return last if len(qualifiers) > 1 else word
