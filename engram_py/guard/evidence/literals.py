"""Evidence from the code and the commands that a memory quotes."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from engram_py.guard.evidence.intent import EDIT, Intent
from engram_py.guard.evidence.profile import Literal, Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.sides import BANNED, PRESCRIBED, SUBJECT, SUSPECT, has_failed
from engram_py.guard.evidence.source import EXCUSED, OUTRIGHT, Evidence
from engram_py.guard.evidence.vocabulary import split_words
from engram_py.guard.facts.programs import FILE_REMOVERS
from engram_py.guard.facts.step import Step
from engram_py.model.entry import Entry
from engram_py.model.paths import in_scope
from engram_py.model.terms import STOP_WORDS


def quoted_code(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    # Only code tells `Any` from `any`.
    fold = str if intent.form == EDIT else str.lower
    spelt = fold(intent.spelling)
    # The setting of a failure says nothing of what failed.
    failed = has_failed(profile.entry.memory, profile.entry.status) and not intent.step
    idle = (PRESCRIBED, SUBJECT) if failed else (PRESCRIBED,)
    for literal in profile.literals:
        if literal.side not in idle and all(fold(piece) in spelt for piece in literal.pieces):
            words = split_words(literal.written) or [literal.pieces[0].strip()]
            room, reason = rarity.room(*words), f"it uses {literal.written}"
            is_one_word = literal.written.isalpha() and len(words) == 1
            kind = "code in the title" if literal.in_title else "code in the body"
            yield Evidence(kind, rarity(*words) if is_one_word else room, reason)
            if room and _is_banned_here(literal, intent, profile.entry):
                yield Evidence(OUTRIGHT, reason=reason)


def quoted_command(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    step = intent.step
    if not step:
        return
    states_a_rule = profile.entry.kind in ("constraint", "decision")
    quoting = [
        (*fit, -span.side, span) for span in profile.spans for fit in _quotations(step, span.text)
    ]
    if not quoting:
        return
    # The longest quotation is the one that was meant; at a tie, the more forbidding.
    is_same, *_, span = max(quoting)
    if not is_same:
        # `npm run build` is not `npm run deploy`, though it shares most of its words.
        yield from [Evidence(EXCUSED)] if span.side == BANNED else []
    elif span.side == BANNED or (span.side == SUSPECT and profile.entry.kind == "attempt"):
        yield Evidence(OUTRIGHT, reason="it runs the same command")
    elif span.side == PRESCRIBED or (span.side == SUBJECT and span.in_title and states_a_rule):
        yield Evidence(EXCUSED)


def _quotations(step: Step, text: str) -> Iterator[tuple[bool, int]]:
    """Commands in the text that the step plainly is or is not, and how many arguments agree."""
    for place, part in enumerate(text.split("`")) if step.program in text else ():
        for said in map(str.split, part.split(", ")):
            for at in (n for n, word in enumerate(said) if word.rpartition("/")[2] == step.program):
                wrappers = at if step.spellings[0].split()[:at] == said[:at] else 0
                for is_same, length in _compared(step, said[at + 1 :], is_quoted=bool(place % 2)):
                    yield is_same, wrappers + length


def _compared(step: Step, said: Sequence[str], *, is_quoted: bool) -> Iterator[tuple[bool, int]]:
    arguments = {part for word in step.arguments for part in (word, word.partition("=")[0])}
    said = [word.strip("\"'") for word in said if not word.isdigit() and word[0] != "<"]
    same = list(takewhile(arguments.__contains__, said))
    following = said[len(same)] if len(same) < len(said) else ""
    if not following and (same or not step.operands):
        yield True, len(same)
    elif following.startswith("-") or is_quoted:
        # Another option may be another spelling of the one that is missing.
        if following and all(word in same for word in step.arguments if word.startswith("-")):
            yield False, len(same)
    # In plain prose, nothing marks the end of a command.
    elif same and (following in STOP_WORDS or same[-1][0] == "-" or {*step.operands} <= {*same}):
        yield True, len(same)


def _is_banned_here(literal: Literal, intent: Intent, entry: Entry) -> bool:
    written, memory = literal.written, entry.memory
    operands = intent.step.operands if intent.step else []
    if intent.step and any("/" in path and written in path for path in operands):
        # Most commands only read the files that they name.
        return literal.side <= SUSPECT and intent.step.program in FILE_REMOVERS
    if intent.edit:
        # A constraint's paths say where it holds; a failure's say only where it happened.
        if entry.kind == "constraint" and not in_scope(memory.paths, intent.edit.path):
            return False
        # Then its writer has said which uses of it are meant.
        if any(
            written.partition("(")[0] in rule for rule in (*memory.guard_triggers, *memory.against)
        ):
            return False
    # "GitHub" or `null` may be a mere word of the sentence, and to name a thing is not to use it.
    is_word = written.isalpha() and (written.islower() or written[0].isupper())
    if is_word and not (literal.in_title and intent.edit):
        return False
    return literal.side == BANNED and not (intent.step and written == intent.step.program)
