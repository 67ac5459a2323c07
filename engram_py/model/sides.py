"""Classifying each span of a memory's prose, from banned to prescribed."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.model.rule_places import REVERT_LABEL

# Ordered from what an action should avoid to what it should do.
BANNED, SUSPECT, SUBJECT, MENTIONED, PRESCRIBED = SIDES = range(5)
_MOST_READ = 2000
_BANNING_LABELS = ("rejected", "what not to retry")
_SUSPECT_LABELS = ("proposed", "tried", "symptom")
_REASON_LABELS = ("why", "rationale", "reason", "context", "result", "consequences")
_REMEDY_LABELS = ("safe approach", "instead", "mitigation")
_PRESCRIBING = (
    *("use ", "always ", "prefer ", "instead", "fix ", "back to ", "we use ", "we are on "),
    *("keep ", "run ", "write ", "put ", "call ", "just ", "stick to ", "only "),
    *("edit ", "change "),
)
# What stands before these is prescribed, and what follows is not.
_CONTRASTS = (
    *(", not ", ", never ", " and not ", " and never ", " instead of ", " rather than "),
    *(" in place of ", " replaces ", " take the place of ", " takes the place of "),
)
_ORDERS = (
    *(" never ", " no ", " do not ", " don't ", " avoid ", " stop ", " leave out ", " nor "),
    *(" we never ", " we don't ", " we do not ", " but not ", " not "),
)
_BANS = (
    *(" must not ", " mustn't ", " must never ", " may not ", " should not ", " should never "),
    *(" turned down ", " ruled out ", " we rejected ", " so no ", " and no ", " so never "),
    *(" means no ", " bans ", " forbids ", " prohibits "),
)
_NEGATIONS = (" never ", " not ", " no ", "n't ", " without ", " avoid ")
# These follow the thing that they ban.
_VERDICTS = (
    *("banned", "forbidden", "out", "deprecated", "not allowed", "not wanted", "prohibited"),
    *("ruled out", "rejected", "turned down", "off limits", "disallowed", "discouraged"),
)
_VERDICT_CUES = tuple(
    f" {verb} {verdict} " for verb in ("is", "are", "was", "were") for verdict in _VERDICTS
)
# In "X for Y", X is the thing and Y is only its setting.
_SETTINGS = (
    *(" for ", " in ", " on ", " inside ", " from ", " as ", " when ", " unless ", " if "),
    *(" because ", " so ", " since ", " except ", " outside ", " instead of ", " before "),
    *(" after ", " while "),
)
_PHRASAL_VERBS = (
    *("reach for", "reaching for", "rely on", "relying on", "depend on", "turn on"),
    *("depending on", "import from", "importing from", "inherit from", "check in"),
)
# These ban what the clause before them named.
_BANS_OF_THAT = (
    *(" leave them out", " leave it out", " avoid them", " avoid it", " use neither"),
    *(f"{no} use {it}" for no in ("not", "n't", "never") for it in ("it ", "them")),
)
_MOVING = ("moving ", "switching ", "migrating ", "upgrading ", "porting ", "changing ")


class Span(NamedTuple):
    text: str
    side: int
    in_title: bool = False


def has_failed(memory: Memory, status: str) -> bool:
    """Whether the memory was tried or rejected, so that its title names what not to do again."""
    return memory.kind in ("attempt", "rejection") or status == "rejected"


def spans(memory: Memory, status: str) -> Iterator[Span]:
    warns = has_failed(memory, status) or memory.kind == "trap"
    yield from (span._replace(in_title=True) for span in _title(memory, warns))
    yield Span(memory.instead, PRESCRIBED)
    for label, text in sections(memory.body[:_MOST_READ]).items():
        for clause, following in pairwise([*_clauses(text), ""]):
            if label.startswith(_REASON_LABELS):
                yield Span(clause, MENTIONED)  # a "never" in a reason describes, and bans nothing
            elif _first(f" {following.lower()} ", _BANS_OF_THAT):
                yield from _banned(clause)
            elif label in _BANNING_LABELS or label in _SUSPECT_LABELS:
                yield Span(clause, SUSPECT)
            else:
                usual = PRESCRIBED if label in _REMEDY_LABELS else SUSPECT if warns else MENTIONED
                yield from _by_cues(clause, usual, MENTIONED if warns else SUSPECT)


def _title(memory: Memory, warns: bool) -> Iterator[Span]:
    for place, clause in enumerate(_clauses(memory.title)):
        if clause == REVERT_LABEL:  # it would otherwise be taken for the thing that failed
            continue
        lowered = clause.lower()
        if memory.kind in ("question", "risk"):
            yield Span(clause, SUBJECT)
        elif warns and not place and not f" {lowered}".startswith((*_ORDERS, " use ", " always ")):
            start = lowered.find(" to ") + 1 if lowered.startswith(_MOVING) else 0
            yield Span(clause[:start], SUBJECT)
            yield from _banned(clause[start:])
        else:
            yield from _by_cues(clause, SUBJECT, BANNED)


def _by_cues(clause: str, usual: int, negated: int) -> Iterator[Span]:
    """`negated` is the side of what follows a "not" that may be a mere description."""
    clause = f" {clause} "
    lowered = _outside_code(clause)
    prescribes = lowered[1:].startswith(_PRESCRIBING)
    if cue := _first(lowered, _contrasts(lowered)):
        yield from _by_cues(clause[1 : cue[0]], PRESCRIBED, negated)
        yield from _banned(clause[cue[1] :])
    elif order := next((order for order in _ORDERS if lowered.startswith(order)), ""):
        yield from _banned(clause[len(order) :])
    elif cue := _first(lowered, _VERDICT_CUES):
        yield from _banned(clause[: cue[0]])
        yield Span(clause[cue[1] :], MENTIONED)
    elif cue := _first(lowered, _BANS) or _first(lowered, _NEGATIONS):
        yield Span(clause[: cue[0]], PRESCRIBED if prescribes else usual)
        is_ban = negated == BANNED or _first(lowered, _BANS)
        yield from _banned(clause[cue[1] :]) if is_ban else [Span(clause[cue[1] :], negated)]
    elif lowered.startswith(" replace ") and (cue := _first(lowered, (" with ", " by "))):
        yield Span(clause[len(" replace ") : cue[0]], SUSPECT)
        yield Span(clause[cue[1] :], PRESCRIBED)
    elif lowered.startswith(" keep ") and (cue := _first(lowered, (" out of ",))):
        yield Span(clause[len(" keep ") : cue[0]], BANNED)
        yield Span(clause[cue[1] :], usual)
    else:
        yield Span(clause, PRESCRIBED if prescribes else usual)


def _contrasts(lowered: str) -> tuple[str, ...]:
    if lowered.startswith((" prefer ", " we prefer ")):
        return (*_CONTRASTS, " over ", " to ")
    return (*_CONTRASTS, " over ") if lowered.startswith((" use ", " choose ")) else _CONTRASTS


def _banned(text: str) -> Iterator[Span]:
    lowered = _outside_code(text)
    for verb in _PHRASAL_VERBS:
        lowered = lowered.replace(verb, verb.replace(" ", "_"))
    end, _ = _first(lowered, (*_SETTINGS, ", use ", ", but ", ", which ")) or (len(text), 0)
    yield Span(text[:end], BANNED)
    yield Span(text[end:], PRESCRIBED if lowered[end:].startswith(", use ") else SUBJECT)


def _first(text: str, cues: tuple[str, ...]) -> tuple[int, int] | None:
    """Where the earliest cue starts and ends."""
    found = [(text.index(cue), cue) for cue in cues if cue in text]
    if not found:
        return None
    start, cue = min(found)
    return start, start + len(cue)


def _outside_code(text: str) -> str:
    """Lower-cased and as long as the text, with its code spans blanked."""
    parts = text.replace("’", "'").replace("İ", "I").lower().split("`")
    return "`".join("_" * len(part) if n % 2 else part for n, part in enumerate(parts))


def _clauses(text: str) -> Iterator[str]:
    for paragraph in text.replace("\n- ", "\n\n").replace("\n* ", "\n\n").split("\n\n"):
        paragraph = " ".join(paragraph.replace("```", "`").replace("**", "").split())
        start = 0
        for end in re.finditer(r"(?<! )[.!?;:] |(?<! )\.$|$", _outside_code(paragraph)):
            if clause := paragraph[start : end.start()].removeprefix("- "):
                yield clause
            start = end.end()
