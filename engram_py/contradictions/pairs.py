"""Judging two memories, and wording the finding."""

from itertools import product
from typing import NamedTuple

from engram_py.contradictions.stance import Stance
from engram_py.contradictions.triggers import prescribed_trigger
from engram_py.contradictions.wording import asks_for_refused
from engram_py.model import disagreements
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.memory import Memory
from engram_py.model.paths import fixed_part, is_glob, is_left_out


class Contradiction(NamedTuple):
    asker: Entry
    refuser: Entry
    # The refuser's trigger that the asker prescribes. Empty if it is their words that clash.
    trigger: str = ""

    @property
    def entries(self) -> tuple[Entry, Entry]:
        return self.asker, self.refuser

    def other_than(self, memory: Memory) -> Entry:
        return self.refuser if self.asker.file_path == memory.file_path else self.asker

    def finding(self) -> Finding:
        return disagreements.contradiction(self.asker, self.refuser, self.trigger)


def contradiction_between(one: Stance, other: Stance) -> Contradiction | None:
    if _are_linked(one.entry, other.entry) or _are_linked(other.entry, one.entry):
        return None
    if not _apply_together(one, other):
        return None
    ordered = sorted((one, other), key=lambda stance: (stance.entry.id, stance.entry.file_path))
    for asker, refuser in (ordered, ordered[::-1]):
        trigger = prescribed_trigger(asker, refuser)
        if trigger or asks_for_refused(asker, refuser):
            return Contradiction(asker.entry, refuser.entry, str(trigger or ""))
    return None


def _are_linked(entry: Entry, other: Entry) -> bool:
    """Then the rules of status speak for them, or one was written to build on the other."""
    linked = (*entry.memory.cited_ids, *entry.standing.rivals, entry.id)
    return entry.memory.personal == other.memory.personal and other.id in linked


def _apply_together(one: Stance, other: Stance) -> bool:
    if one.speaks_of_exceptions or other.speaks_of_exceptions:
        return False
    ours, theirs = one.memory, other.memory
    if _is_left_out_by(ours, theirs) or _is_left_out_by(theirs, ours):
        return False
    places = list(product(ours.places, theirs.places))
    return not places or any(_may_overlap(*pair) for pair in places)


def _is_left_out_by(memory: Memory, other: Memory) -> bool:
    return bool(memory.places) and all(is_left_out(other.paths, p) for p in memory.places)


def _may_overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((f"{fixed_part(place)}/" for place in (one, other)), key=len)
    endings = {p.rpartition("*")[2] for p in (one, other) if is_glob(p) and "{" not in p}
    are_other_types = len(endings) == 2 and all(ending.startswith(".") for ending in endings)
    return (shorter == "/" or longer.startswith(shorter)) and not are_other_types
