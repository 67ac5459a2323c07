"""What a memory's prose forbids in so many words: a piece of code, a command or a name."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.model.memory import Memory
from engram_py.model.sides import BANNED, PRESCRIBED, SUSPECT, Span, spans
from engram_py.text.terms import STOP_WORDS
from engram_py.text.words import is_everyday, looks_like_code, name_key, spelling, split_words

_PLACEHOLDER = r"\.\.\.|…|\*|<[\w -]+>|(?<![\w-])[a-z](?![\w-])|(?<=\()\)"
_AROUND_A_WORD = ".,;:!?\"'*"
_BEFORE_A_LONE_OPTION = STOP_WORDS | {"use", "using", "pass", "passing", "add"}
# A body without any of these quotes nothing exactly.
_SIGNS_OF_CODE = ("`", " -", "_", "(")


class Literal(NamedTuple):
    """Code that the prose quotes."""

    written: str
    # The spellings of what stands between its placeholders.
    pieces: tuple[str, ...]
    side: int
    in_title: bool


def is_plain(word: str) -> bool:
    return word.isalpha() and word.islower()


def literals_in(span: Span) -> Iterator[Literal]:
    for place, part in enumerate(span.text.split("`")):
        quoted = place % 2
        if quoted:
            yield from _literal(part, span.side, span.in_title)
        words = re.findall(r"[\w.@-]+", part) if quoted else part.split()
        for before, written in pairwise(["use", *words]):
            if is_plain(written):
                continue
            word = _bare(written)
            if not looks_like_code(word) or (quoted and word == part):
                continue
            # A name within quoted code, or an option of some command, says less than the whole.
            is_option = word[0] == "-" and _bare(before) not in _BEFORE_A_LONE_OPTION
            side = max(span.side, SUSPECT) if quoted or is_option else span.side
            yield from _literal(word, side, span.in_title)


def _bare(word: str) -> str:
    word = word.lstrip("(\"'*[").rstrip(_AROUND_A_WORD).removesuffix("'s")
    return word if "(" in word else word.rstrip(")")


def _literal(written: str, side: int, in_title: bool) -> Iterator[Literal]:
    pieces = [piece for piece in re.split(_PLACEHOLDER, written) if any(map(str.isalnum, piece))]
    if pieces:
        yield Literal(written, tuple(map(spelling, pieces)), side, in_title)


def distinctive(literals: Iterable[Literal]) -> list[Literal]:
    """Drop bans and mentions of what is also prescribed, such as a banned method's class."""
    found = list(literals)
    prescribed = {literal.pieces for literal in found if literal.side == PRESCRIBED}
    return [one for one in found if one.side == PRESCRIBED or one.pieces not in prescribed]


class Bans:
    """What a memory's prose forbids. Empty if it has triggers, which already say that."""

    def __init__(self, memory: Memory, status: str) -> None:
        self._memory = memory
        self.spans: list[Span] = []
        if not memory.guard_triggers:
            quotes_code = any(sign in memory.body for sign in _SIGNS_OF_CODE)
            read = memory if quotes_code else memory._replace(body="")
            self.spans = [span for span in spans(read, status) if span.text.strip()]
            commands = (cited[8:] for cited in memory.evidence if cited.startswith("command:"))
            self.spans += [Span(f"`{c}`", SUSPECT) for c in commands if memory.kind == "attempt"]

    def forbids(self, span: Span) -> bool:
        """Whether the span is banned. In an attempt, a suspect span is the command that failed."""
        return span.side == BANNED or (span.side == SUSPECT and self._memory.kind == "attempt")

    def code(self) -> list[Literal]:
        if all(span.side != BANNED or is_plain("".join(span.text.split())) for span in self.spans):
            return []
        quoted = distinctive(literal for span in self.spans for literal in literals_in(span))
        # "GitHub" or `null` may be a mere word of the sentence, unless the title quotes it.
        return [
            one
            for one in quoted
            if one.side == BANNED and (one.in_title or not _is_a_word(one.written))
        ]

    def names(self) -> Iterator[str]:
        """Each thing that the title forbids by one name, as a package or a program may have."""
        for span in self.spans:
            if span.side == BANNED and span.in_title:
                for item in re.split(r",| or | and ", span.text):
                    words = [word.strip(_AROUND_A_WORD + "`()") for word in item.split()]
                    rare = [w for w in words if not all(map(is_everyday, split_words(w)))]
                    if len(rare) == 1:
                        yield name_key(rare[0].lower())

    def lookup_keys(self) -> Iterator[str]:
        """Yield index keys. An action can match a ban only if it has one of them."""
        for literal in self.code():
            yield "code " + max(re.findall(r"[^\W_]+", literal.written.lower()), key=len)
        yield from (f"name {name}" for name in self.names())
        for span in filter(self.forbids, self.spans):
            for part in span.text.split("`"):
                # A command starts a quotation or a clause, perhaps after a verb and a wrapper.
                words = [word.rpartition("/")[2] for word in part.split()[:4]]
                yield from (
                    f"command {word}" for word in words if word.islower() and word not in STOP_WORDS
                )


def _is_a_word(written: str) -> bool:
    return written.isalpha() and (written.islower() or written[0].isupper())
