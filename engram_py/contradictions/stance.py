"""What a memory asks for, and what it refuses."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engram_py.contradictions.phrases import Phrase, names_in, phrases_of, words_in
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.model.sides import BANNED, PRESCRIBED, SUSPECT, Span, has_failed, spans

KINDS = ("decision", "constraint", "rejection", "attempt", "trap")
STATUSES = ("active", "frozen", "proposed", "disputed", "rejected")
MOST_READ = 2000
# Any two long bodies share words, so only this much of one says what it is about.
_OPENING = 300
# Bans that guard does not read as such, each with wording that it does.
_REWORDINGS = (
    (r"^(?:disable|forbid|ban|disallow|prohibit|turn off|switch off|drop|remove) ", "never "),
    (r"^(?:leave|turn|switch|keep) (.+?) (?:off|disabled)\b", r"never \1 in"),
    (r"^(?:nobody|no one|nothing|skip|exclude|omit|strip|clear) ", "never "),
    (r"^(?:chose|picked|pick) ", "choose "),
    (r"^(?:leave|keep) (.+) un(\w{3,}ed)\b", r"\1 must not be \2"),
    (r"\bun(\w{3,}ed)(?=$| (?:in|on|at|until)\b)", r"not \1"),
    (r"\b(?:stays?|are kept|is kept|are left|is left) out of\b", "must not go in"),
    (r"^(?:keep|leave) (.+?) out of\b", r"never \1 in"),
    (r"^(?:move|migrate|switch) (?:away from|off) ", "never "),
    (r"\b(?:is|are|stays?|must be) (?:disabled|(?:turned|switched) off)\b", "is banned"),
    (r"\b(?:cannot|can't|won't|shouldn't|doesn't|don't|no longer)\b(?<!^don't)", "must not"),
)
_EXCEPTION = re.compile(
    r"(?i)\b(?:except|excepted|exempt\w*|apart from|other than|opts? out|exceptions? to"
    r"|(?:the|an)(?: \w+){0,2} exceptions?)\b"
)
_ORDER = re.compile(r"(?i)^(?:never|do not|don't|avoid)\b|\b(?:must|should) (?:not|never)\b")
_NEGATION = re.compile(r"(?i)\b(?:not|never|no|avoid\w*)\b|n't\b")
# "If it cannot be bundled" and "files that are not tracked" forbid nothing.
_DESCRIPTION = re.compile(
    r"(?i)^(?:if|because|since|when|why)\b[^,]*\b(?:not|cannot|no|rather than)\b"
    r"|\b(?:that|which|who) (?:\w+ )?(?:not|cannot|never)\b"
)
# A title says this many words at most for each word of what it refuses.
_WORDS_PER_REFUSED = 4
_RULE_LABELS = ("", "decision", "decision outcome", "rule", "safe approach", "instead")


class Refusal(NamedTuple):
    """In "Tests must not use WAL on CI", the thing is WAL and the setting is tests and CI."""

    thing: Phrase
    setting: list[Phrase]
    # The words of what is chosen in its place, as in "Use A, not B".
    choice: set[str]
    # A rejected option is named loosely, whereas each word of a rule counts.
    is_rule: bool


class Stance:
    """Each part is worked out when first asked for, since most pairs part at their titles."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.memory = entry.memory

    @cached_property
    def wanted_text(self) -> str:
        """The part of its title that asks for something."""
        if has_failed(self.memory, self.entry.status) or self.memory.kind == "trap":
            return ""
        without_reason = re.split(r" (?:so|because|since) ", self.memory.title)[0]
        return "; ".join(map(_wanted_in, _clauses(without_reason)))

    @cached_property
    def wanted(self) -> list[Phrase]:
        return [phrase for text in self.wanted_text.split("; ") for phrase in phrases_of(text)]

    @cached_property
    def wanted_words(self) -> set[str]:
        return words_in(self.wanted)

    @cached_property
    def name_words(self) -> set[str]:
        return set().union(*names_in(self.memory.title))

    @cached_property
    def refusals(self) -> list[Refusal]:
        memory = self.memory
        if has_failed(memory, self.entry.status) and not _ORDER.search(memory.title):
            return list(_rejected_option(memory.title, set()))
        if memory.kind == "trap" and not _ORDER.search(memory.title):
            return []  # its title describes a fault in something that is still in use
        found = [
            refusal
            for clause in _clauses(memory.title)
            if not _DESCRIPTION.search(clause)
            for refusal in _rule(clause)
            if _is_much_of(memory.title, refusal)
        ]
        if _NEGATION.search(memory.body[:MOST_READ]):
            found += [ban for clause in self._rule_clauses for ban in _ordered_in_body(clause)]
        options = sections(memory.body).get("rejected", "") if "ejected" in memory.body else ""
        for option in options[:MOST_READ].splitlines():
            name = re.split(r"[,.:;] | \(| because | [-–—] ", option.lstrip("-* "))[0]
            found += _rejected_option(name, self.wanted_words)
        return found

    @cached_property
    def statements(self) -> list[str]:
        """What its body says in favour of something, clause by clause."""
        if not self.wanted_text.strip("; "):
            return []
        return [_wanted_in(clause) for clause in self._rule_clauses]

    @cached_property
    def _rule_clauses(self) -> list[str]:
        labelled = sections(self.memory.body[:MOST_READ])
        return _clauses("\n\n".join(labelled.get(label, "") for label in _RULE_LABELS))

    @cached_property
    def all_words(self) -> set[str]:
        memory = self.memory
        texts = (memory.title, memory.body[:_OPENING], *memory.places, *memory.topics)
        return words_in(phrases_of(" ".join(texts)))

    @cached_property
    def speaks_of_exceptions(self) -> bool:
        text = f"{self.memory.title} {self.memory.body[:MOST_READ]}"
        return bool(_EXCEPTION.search(text)) or " unless " in self.memory.title


def takes_a_side(entry: Entry) -> bool:
    memory = entry.memory
    if entry.status != "rejected":
        return entry.kind in KINDS and entry.status in STATUSES
    if entry.kind in ("rejection", "attempt"):
        return memory.status == "rejected"  # and it has not been overruled since
    # A rejected choice refuses its title. One that lost to a rival says only that the rival won.
    return entry.kind == "decision" and not memory.links and not _NEGATION.search(memory.title)


def _clauses(text: str) -> list[str]:
    text = re.sub(r"(?i)\b(?:forbidden|banned|never|avoid): ", "never ", text)
    return [clause for clause in re.split(r"[.;:!?] |\n\s*[-*\n]", text) if clause.strip()]


def _sides(clause: str) -> list[Span]:
    clause = clause.strip().replace("’", "'")
    for pattern, wording in _REWORDINGS:
        clause = re.sub(pattern, wording, clause, flags=re.IGNORECASE)
    return [span for span in spans(Memory(clause), "active") if span.in_title]


def _wanted_in(clause: str) -> str:
    sides = _sides(clause)
    if any(span.side in (BANNED, SUSPECT) for span in sides):
        sides = [span for span in sides if span.side == PRESCRIBED]
    return " ".join(span.text.strip() for span in sides)


def _rule(clause: str) -> Iterator[Refusal]:
    thing: list[Phrase] = []
    setting: list[Phrase] = []
    choice: list[Phrase] = []
    for span in _sides(clause):
        part = {BANNED: thing, SUSPECT: thing, PRESCRIBED: choice}.get(span.side, setting)
        part += phrases_of(span.text)
    if thing:
        yield Refusal(thing[0], thing[1:] + setting, words_in(choice), is_rule=True)


def _is_much_of(title: str, refusal: Refusal) -> bool:
    """A passing "no" in a long title is not what the memory is about."""
    refused = words_in([refusal.thing, *refusal.setting]) | refusal.choice
    return len(refused) * _WORDS_PER_REFUSED >= len(words_in(phrases_of(title)))


def _ordered_in_body(clause: str) -> list[Refusal]:
    """A short one such as "Never retry" leans on its title, and means little alone."""
    rules = _rule(clause) if _ORDER.search(clause.strip()) else ()
    return [rule for rule in rules if len(words_in([rule.thing, *rule.setting])) >= 2]


def _rejected_option(title: str, choice: set[str]) -> Iterator[Refusal]:
    title = re.sub(r"(?i)^(?:we )?(?:rejected|tried):? ", "", title)
    option = re.split(r"[;:] | instead of | rather than |, not | (?:was|is) rejected", title)[0]
    if phrases := phrases_of(option):
        yield Refusal(phrases[0], phrases[1:], choice, is_rule=False)
