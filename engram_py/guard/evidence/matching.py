"""How strongly one intent bears on one memory, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from engram_py.guard.evidence.clues import Clue, clues
from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.overlap import Rarity, overlap
from engram_py.guard.evidence.subject import Subject
from engram_py.guard.evidence.vocabulary import REMOVING, split_words, stem
from engram_py.model.entry import Entry
from engram_py.model.paths import bare_path, covers

# A memory bears on an action from a strength of BEARS, and the action repeats it from REPEATS.
BEARS, REPEATS = 1.0, 1.2
_MINOR = 0.5
# What a matching path adds to other evidence. Missing a frozen rule costs more than a question.
_PLACE, _FROZEN_PLACE, _FROZEN_MARGIN = 0.6, 0.8, 0.1
# In a folder that holds other code, less than this is only its everyday talk.
_LEAST_AMID_CODE = 0.5
_BANS = ("no ", "never use ", "don't use ", "do not use ", "avoid ")
_OFF_LIMITS = ("generated", "regenerat", "overwritten", "by hand", "vendored", " edit")
_NONE = Clue(0.0, "")


class Bearing(NamedTuple):
    strength: float
    reason: str
    # False when only the file connects the two, so that nothing is known to go against it.
    by_content: bool = True


def bearing(intent: Intent, entry: Entry, subject: Subject, rarity: Rarity) -> Bearing:
    if _gets_rid_of(intent, entry, subject) or _is_the_safe_way(intent, entry):
        return Bearing(*_NONE, by_content=False)
    if intent.around:
        rarity = rarity.amid(intent.around)
    shared, words = overlap(intent, subject, rarity)
    shared *= intent.dilution
    sharp = max(
        clues(intent, entry, subject, rarity), key=lambda clue: clue.strength, default=_NONE
    )
    if sharp.strength < BEARS:
        sharp = sharp._replace(strength=sharp.strength * intent.dilution)
    if not sharp.strength and subject.setting.issuperset(map(stem, words)):
        shared = 0
    content = (shared + sharp.strength) * (_MINOR if intent.minor else 1)
    place = max(_places(intent, entry), default=_NONE)
    is_amid_code = intent.around or not any(map(_names_a_file, entry.memory.paths))
    # A rule with triggers has said what goes against it, so the place adds nothing to a guess.
    if content < (BEARS if entry.memory.triggers else _LEAST_AMID_CODE if is_amid_code else 0):
        content = 0
    if entry.status == "frozen":
        together = content + place.strength * _FROZEN_PLACE + _FROZEN_MARGIN
    else:
        together = content + place.strength * _PLACE
    if not content or together < BEARS:
        return Bearing(*place, by_content=False)
    *others, last = words[:4] or [""]
    listed = f"{', '.join(others)} and {last}" if others else last
    return Bearing(
        together, sharp.reason if sharp.strength >= shared / 2 else f"both concern {listed}"
    )


def _is_the_safe_way(intent: Intent, entry: Entry) -> bool:
    instead = entry.memory.instead
    return bool(intent.typed) and (intent.typed == instead or f"`{intent.typed}`" in instead)


def _gets_rid_of(intent: Intent, entry: Entry, subject: Subject) -> bool:
    """Removing what was turned down follows the memory, unless removing is what was tried."""
    banned = (
        split_words(rule.partition(":")[2])
        for rule in entry.memory.triggers
        if not rule.startswith("edit:")
    )
    if any(words and intent.leaving.issuperset(words) for words in banned):
        return True
    bans_one_thing = len(subject.heading) == 1 and entry.title.lower().startswith(_BANS)
    if not intent.leaving or not (bans_one_thing or entry.kind in ("attempt", "rejection")):
        return False
    staying = set(intent.words) - intent.leaving
    was_a_removal = not REMOVING.isdisjoint(entry.title.lower().split())
    return not was_a_removal and subject.heading.isdisjoint(map(stem, staying))


def _places(intent: Intent, entry: Entry) -> Iterator[Clue]:
    memory = entry.memory
    is_rule = entry.kind in ("trap", "constraint") or entry.status == "frozen"
    for pattern in filter(None, map(bare_path, memory.paths)):
        for path in (path for path in intent.paths if covers(pattern, path)):
            text = f"{memory.title} {memory.body[:1000]}".lower()
            if (is_rule or entry.kind == "decision") and any(word in text for word in _OFF_LIMITS):
                strength = 1.1
            elif entry.status == "frozen" and pattern == path:
                strength = 1.0
            elif intent.minor and (entry.kind != "trap" or intent.is_test):
                strength = 0.3
            elif is_rule:
                strength = 1.0
            else:
                strength = 0.85 if _names_a_file(pattern) or pattern == path else 0.6
            yield Clue(strength, f"it changes {path}")


def _names_a_file(pattern: str) -> bool:
    return "." in pattern.rpartition("/")[2]
