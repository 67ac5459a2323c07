"""How strongly one intent bears on one memory, and why."""

import math
from collections.abc import Callable
from typing import NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.paths import bare_path, covers
from engram_py.recall.guard.intent import COMMAND, EDIT, SENTENCE, Intent
from engram_py.recall.guard.programs import RIVALS
from engram_py.recall.guard.subject import OPENING, OPPOSED, REMEDY, TITLE, Subject
from engram_py.recall.guard.vocabulary import identifier_key, is_everyday, split_words, stem

# A memory bears on an action from a strength of 1, and the action repeats it from REPEATS.
BEARS, REPEATS = 1.0, 1.2
_WORDS_NEEDED = {SENTENCE: 1.2, COMMAND: 1.3, EDIT: 1.6}
_EVERYDAY = 0.25
_CONTEXT = 0.7
_RELATED = 0.8
_PAIR = 0.5
_MINOR = 0.55
_NO_TITLE_WORD = 0.85
_ONE_WORD = 0.6
_PLACE, _FROZEN_PLACE = 0.6, 0.85
# Missing a frozen rule costs more than a needless question.
_FROZEN_MARGIN = 0.1
_IDENTIFIER, _PASSING_IDENTIFIER = 0.9, 0.45
_FORBIDDEN = 0.8
_SUBCOMMAND = 0.5
_OFF_LIMITS = (
    "generated",
    "regenerat",
    "overwritten",
    "by hand",
    "hand edit",
    "hand-edit",
    "vendored",
    "do not edit",
    "never edit",
)
# In a small store every word is rare by count, so rarity is judged as if it held this many.
_SMALLEST_STORE = 40


class Bearing(NamedTuple):
    strength: float
    reason: str
    # False when only the file connects the two, so that nothing is known to go against it.
    by_content: bool = True


class Rarity:
    """From 1 for a word that one memory holds, down towards 0 for one that all hold."""

    def __init__(self, total: int, holders: Callable[[str], int]) -> None:
        self._total = max(total, _SMALLEST_STORE)
        self._holders = holders
        self._known: dict[str, float] = {}

    def __call__(self, word: str) -> float:
        if word not in self._known:
            if is_everyday(word):
                self._known[word] = _EVERYDAY
            else:
                holders = max(1, self._holders(word))
                self._known[word] = math.log(1 + self._total / holders) / math.log(1 + self._total)
        return self._known[word]


def bearing(intent: Intent, entry: Entry, subject: Subject, rarity: Rarity) -> Bearing:
    shared, words = _shared_words(intent, subject, rarity)
    clues = [
        _by_package(intent, entry, subject),
        _by_name(intent, entry, subject, rarity),
        _by_identifier(intent, subject, rarity),
        _by_command(intent, entry, subject),
        _by_prohibition(intent, subject, rarity),
        _by_rival_tool(intent, entry),
    ]
    sharp = max(clues)
    content = (shared + sharp.strength) * (_MINOR if intent.minor else 1)
    reason = sharp.reason if sharp.strength >= shared * 0.5 else f"both concern {_listed(words)}"
    place = _by_path(intent, entry)
    together = content + place.strength * (_FROZEN_PLACE if entry.status == "frozen" else _PLACE)
    if entry.status == "frozen":
        together += _FROZEN_MARGIN * bool(content)
    if together >= BEARS and content:
        return Bearing(together, reason)
    return Bearing(place.strength, place.reason, by_content=False)


_NONE = Bearing(0.0, "")


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:4][:-1]), *words[:4][-1:]]))


def _shared_words(intent: Intent, subject: Subject, rarity: Rarity) -> tuple[float, list[str]]:
    found: dict[str, tuple[float, str]] = {}
    for share, words in ((_CONTEXT, intent.context), (1.0, intent.words)):
        for word in words:
            if weight := subject.words.get(stem(word)):
                found[stem(word)] = (share * weight * rarity(word), word)
    if found.keys().isdisjoint(map(stem, intent.words)) and intent.form != SENTENCE:
        return 0, []
    for word, others in intent.related.items():
        if stem(word) not in found:
            meant = [
                (subject.words.get(stem(o), 0) * rarity(o), o)
                for o in others
                if stem(o) in subject.words.keys() - found.keys()
            ]
            if meant:
                value, other = max(meant)
                found[stem(other)] = (_RELATED * value, other)
    total = sum(value for value, _ in found.values())
    pairs = {
        (stem(a), stem(b)): (a, b) for a, b in zip(intent.words, intent.words[1:], strict=False)
    }
    for pair, (first, second) in pairs.items():
        if (weight := subject.pairs.get(pair)) and pair[0] != pair[1]:
            total += _PAIR * weight * (rarity(first) + rarity(second)) / 2
    telling = [word for _, word in found.values() if not is_everyday(word)]
    if len(telling) < 2:
        total *= _ONE_WORD
    if subject.heading.isdisjoint(
        found.keys() - ({*map(stem, intent.context)} - {*map(stem, intent.words)})
    ):
        total *= _NO_TITLE_WORD
    return total / _WORDS_NEEDED[intent.form], telling or [word for _, word in found.values()]


def _has_failed(entry: Entry) -> bool:
    return entry.kind in ("attempt", "rejection") or entry.status in ("rejected", "superseded")


def _by_package(intent: Intent, entry: Entry, subject: Subject) -> Bearing:
    best = _NONE
    for package in intent.packages:
        whole = identifier_key(package.lstrip("@"))
        parts = [part for part in split_words(package) if not is_everyday(part)]
        adds = "adds" if intent.form == COMMAND else "brings in"
        for name in subject.turned_down | subject.names.keys() | subject.identifiers.keys():
            if name == whole or name in parts or any(_affixed(name, part) for part in parts):
                if name in subject.turned_down:
                    strength = 1.2 if name == whole or intent.form == COMMAND else 0.7
                else:
                    weight = subject.names.get(name) or subject.identifiers[name]
                    strength = (0.9 if _has_failed(entry) else 0.5) * (weight > REMEDY)
                    strength *= 1 if intent.form == COMMAND else 0.5
                best = max(best, Bearing(strength, f"it {adds} {package}"))
    return best


def _affixed(name: str, word: str) -> bool:
    """A product's tools and bindings take its name with a little before or after."""
    return (len(name) >= 4 and word.startswith(name)) or (len(name) >= 3 and word.endswith(name))


def _by_name(intent: Intent, entry: Entry, subject: Subject, rarity: Rarity) -> Bearing:
    """Naming the very thing that was turned down."""
    best = _NONE
    said = {word: word for word in intent.words} | intent.identifiers
    for name in subject.turned_down:
        is_proper = subject.names.get(name, 0) >= OPPOSED
        runs_it = intent.program and _affixed(name, identifier_key(intent.program))
        if runs_it and (entry.kind == "rejection" or len(subject.heading) == 1):
            best = max(best, Bearing(1.2 * rarity(name), f"it runs {intent.program}"))
        elif name in said and not runs_it and (is_proper or len(subject.heading) == 1):
            strength = (0.8 if entry.kind == "rejection" else 0.4) * rarity(name) ** 2
            best = max(best, Bearing(strength, f"it involves {said[name]}"))
    return best


def _by_identifier(intent: Intent, subject: Subject, rarity: Rarity) -> Bearing:
    best = _NONE
    plain = {word: word for word in intent.words if subject.identifiers.get(word) == TITLE}
    for key, written in (plain if intent.form == EDIT else {}).items() | intent.identifiers.items():
        weight = subject.identifiers.get(key, 0)
        # A setting keeps its name at the end of an environment variable or a longer path.
        endings = (
            w for known, w in subject.identifiers.items() if len(known) > 6 and key.endswith(known)
        )
        weight = weight or max(endings, default=0)
        if key.startswith(tuple(subject.prefixes)):
            weight = TITLE
        if weight > REMEDY:
            parts = split_words(written) or [key]
            distinct = max(0.5, *map(rarity, parts))
            best = max(
                best,
                Bearing(
                    (_IDENTIFIER if weight >= OPENING else _PASSING_IDENTIFIER) * distinct,
                    f"it uses {written}",
                ),
            )
        elif (
            intent.form == COMMAND
            and key != intent.program
            and subject.words.get(stem(key)) == TITLE
        ):
            best = max(best, Bearing(_SUBCOMMAND * rarity(key) ** 2, f"it runs {written}"))
    return best


def _by_prohibition(intent: Intent, subject: Subject, rarity: Rarity) -> Bearing:
    said = {stem(word): word for word in intent.words}
    best = _NONE
    for phrase in subject.forbidden:
        if all(root in said for root in phrase):
            words = [said[root] for root in phrase]
            strength = _FORBIDDEN * sum(map(rarity, words)) ** 0.5 * max(map(rarity, words))
            best = max(best, Bearing(strength, f"the memory rules out {' '.join(words)}"))
    return best


def _by_rival_tool(intent: Intent, entry: Entry) -> Bearing:
    rivals = next((group for group in RIVALS if intent.program in group), None)
    if rivals and entry.kind in ("decision", "constraint") and entry.status != "superseded":
        chosen = [word for word in split_words(entry.title) if word in rivals][:1]
        if chosen and chosen != [intent.program]:
            return Bearing(BEARS, f"it runs {intent.program} where the project chose {chosen[0]}")
    return _NONE


def _by_command(intent: Intent, entry: Entry, subject: Subject) -> Bearing:
    """The memory quotes the command."""
    if (
        intent.form != COMMAND
        or len(intent.words) < 2
        or not (_has_failed(entry) or entry.kind == "trap")
    ):
        return _NONE
    for length in range(min(len(intent.words), 6), 1, -1):
        opening = intent.words[:length]
        is_whole = length == len(intent.words)
        if f" {' '.join(map(stem, opening))} " in subject.phrases and (is_whole or length > 2):
            return Bearing(1.3 if is_whole else 0.6, "it runs the same command")
    return _NONE


def _by_path(intent: Intent, entry: Entry) -> Bearing:
    best = _NONE
    memory = entry.memory
    for pattern in memory.paths:
        for path in intent.paths:
            if not covers(pattern, path) or not bare_path(pattern):
                continue
            is_file = "." in bare_path(pattern).rpartition("/")[2] or bare_path(pattern) == path
            text = f"{memory.title} {memory.body[:1000]}".lower()
            if entry.kind in ("trap", "constraint", "decision") and any(
                w in text for w in _OFF_LIMITS
            ):
                strength = 1.1
            elif intent.minor:
                strength = 0.3
            elif entry.kind in ("trap", "constraint") or entry.status == "frozen":
                strength = 1.0
            else:
                strength = 0.85 if is_file else 0.6
            best = max(best, Bearing(strength, f"it changes {path}", by_content=False))
    return best
