"""One memory, in the terms by which an action can meet it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from engram_py.guard.evidence.sides import BANNED, PRESCRIBED, SUBJECT, SUSPECT, Span, spans
from engram_py.guard.evidence.vocabulary import (
    is_everyday,
    looks_like_code,
    name_key,
    spelling,
    split_words,
    stem,
    telling_stems,
)
from engram_py.model.entry import Entry
from engram_py.model.terms import STOP_WORDS

_PLACEHOLDER = r"\.\.\.|…|\*|<[\w -]+>|(?<![\w-])[a-z](?![\w-])|(?<=\()\)"
_AROUND_A_WORD = ".,;:!?\"'*"
_BEFORE_A_LONE_OPTION = STOP_WORDS | {"use", "using", "pass", "passing", "add"}


class Literal(NamedTuple):
    """Code that the prose quotes."""

    written: str
    # The spellings of what stands between its placeholders.
    pieces: tuple[str, ...]
    side: int
    in_title: bool


class Profile(NamedTuple):
    entry: Entry
    spans: list[Span]
    literals: list[Literal]
    # Proper names by key, words by stem and pairs of stems, each with its most forbidding side.
    names: dict[str, int]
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
        spans=_spans_of(entry),
        literals=[],
        names={},
        words={},
        pairs={},
        title=set(telling_stems(memory.title)),
        bans=[],
    )
    # The most forbidding side comes last, and so overwrites the others.
    for span in sorted(profile.spans, key=lambda span: -span.side):
        # An address shares its words with every other.
        words = [word for word in span.text.split() if "://" not in word]
        text = " ".join(words)
        # Most of any prose is plain lower-case words, which are neither code nor names.
        is_plain = _is_plain(text.replace(" ", "").replace(",", ""))
        unqualified = words if is_plain else map(_unqualified, words)
        stems = list(map(stem, split_words(" ".join(unqualified))))
        profile.words.update(dict.fromkeys(stems, span.side))
        profile.pairs.update(dict.fromkeys(pairwise(stems), span.side))
        if not is_plain:
            profile.names.update(dict.fromkeys(_names(text, memory.title), span.side))
            profile.literals.extend(_literals(span._replace(text=text)))
        if span.side == BANNED:
            profile.bans.extend(_bans(text))
    return profile._replace(literals=_telling_literals(profile.literals))


def _spans_of(entry: Entry) -> list[Span]:
    memory = entry.memory
    found = [span for span in spans(memory, entry.status) if span.text.strip()]
    found += [Span(topic, SUBJECT) for topic in memory.topics]
    if memory.kind == "attempt":
        for cited in memory.evidence:
            if cited.startswith("command:"):
                found.append(Span(f"`{cited.removeprefix('command:')}`", SUSPECT))
    return found


def _is_plain(word: str) -> bool:
    return word.isalpha() and word.islower()


def _bans(text: str) -> list[set[str]]:
    items = text.replace(" or ", ",").replace(" and ", ",").split(",")
    return [set(stems) for item in items if (stems := telling_stems(item))]


def _telling_literals(literals: list[Literal]) -> list[Literal]:
    """What both sides quote, such as the class whose method is banned, counts for neither."""
    prescribed = {literal.pieces for literal in literals if literal.side == PRESCRIBED}
    return [
        literal
        for literal in literals
        if literal.side == PRESCRIBED or literal.pieces not in prescribed
    ]


def _literals(span: Span) -> Iterator[Literal]:
    for place, part in enumerate(span.text.split("`")):
        quoted = place % 2
        if quoted:
            yield from _literal(part, span.side, span.in_title)
        words = re.findall(r"[\w.@-]+", part) if quoted else part.split()
        for before, written in pairwise(["use", *words]):
            if _is_plain(written):
                continue
            word = _bare(written)
            if not looks_like_code(word) or (quoted and word == part):
                continue
            # A name within quoted code, or an option of some command, says less than the whole.
            is_option = word[0] == "-" and _bare(before) not in _BEFORE_A_LONE_OPTION
            side = max(span.side, SUSPECT) if quoted or is_option else span.side
            yield from _literal(word, side, span.in_title)


def _unqualified(word: str) -> str:
    """`java.util.Optional` and `gpt-4o` match whole, and never by what other names share."""
    if word.isalpha():
        return word
    if "-" in word.lstrip("`-") and any(map(str.isdigit, word)) and word.lstrip("`")[0].isalpha():
        return ""
    *qualifiers, last = word.rstrip(".").split(".")
    return last if len(qualifiers) > 1 else word


def _bare(word: str) -> str:
    word = word.lstrip("(\"'*[").rstrip(_AROUND_A_WORD).removesuffix("'s")
    return word if "(" in word else word.rstrip(")")


def _literal(written: str, side: int, in_title: bool) -> Iterator[Literal]:
    pieces = [piece for piece in re.split(_PLACEHOLDER, written) if any(map(str.isalnum, piece))]
    if pieces:
        yield Literal(written, tuple(map(spelling, pieces)), side, in_title)


def _names(text: str, title: str) -> Iterator[str]:
    """Products, packages and acronyms: quoted, or capitalised where a sentence does not start."""
    for place, token in enumerate(text.replace("/", " ").split()):
        if _is_plain(token):
            continue
        word = token.strip(_AROUND_A_WORD + "()`").removesuffix("'s")
        is_marked = token.startswith("`") or not word[1:].islower()
        is_capitalised = word[:1].isupper() and (place or word in title)
        is_name = len(word) > 1 and word[0].isalpha() and (is_marked or is_capitalised)
        if is_name and not is_everyday(word.lower()):
            yield name_key(word).replace(".", "")
