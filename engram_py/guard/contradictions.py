"""Pairs of memories in which one's safe way fires the other's trigger."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from engram_py.actions.action import Action
from engram_py.actions.gather import facts_of
from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.guard.rules.firing import Setting
from engram_py.guard.rules.triggers import fired, suspects
from engram_py.model import disagreements
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.memory import LIVE_STATUSES, Memory
from engram_py.model.prose import safe_ways
from engram_py.model.sides import PRESCRIBED, spans
from engram_py.model.triggers import Trigger, readable
from engram_py.recall.query import quoted
from engram_py.text.globs import fixed_part, is_glob, is_left_out

_LIVE = Filter(("decision", "constraint", "rejection", "attempt", "trap"), LIVE_STATUSES)
_MOST_CANDIDATES = 40


class Contradiction(NamedTuple):
    asker: Entry
    refuser: Entry
    trigger: str

    @property
    def entries(self) -> tuple[Entry, Entry]:
        return self.asker, self.refuser

    def other_than(self, memory: Memory) -> Entry:
        return self.refuser if self.asker.file_path == memory.file_path else self.asker

    def finding(self) -> Finding:
        return disagreements.contradiction(self.asker, self.refuser, readable(self.trigger))


def in_store(
    index: Index, repository: Repository, *, shared_only: bool = False
) -> list[Contradiction]:
    found = _asked_by(index, repository, index.entries(_LIVE._replace(shared_only=shared_only)))
    return _distinct(one for one in found if not (shared_only and one.refuser.memory.private))


def involving(
    index: Index, repository: Repository, entries: Sequence[Entry]
) -> list[Contradiction]:
    """Return the contradictions that involve any of `entries`, which need not be in the store."""
    live = list(filter(_is_live, entries))
    found = list(_asked_by(index, repository, live))
    for refuser in live:
        clues = [Trigger.parse(written).clue for written in refuser.memory.guard_triggers]
        if expression := " OR ".join(f"{quoted(clue)}*" for clue in clues if clue):
            rows = index.best_matches(expression, (1, 0, 1, 4), _LIVE, _MOST_CANDIDATES)
            found += _asked_by(index, repository, index.at(rows).values(), refuser)
    return _distinct(found)


def brought_by(index: Index, repository: Repository, file_paths: Iterable[str]) -> list[Finding]:
    """Return the contradictions that involve these files, or memories that they put in force."""
    entries = list(index.at(index.rows_of_files(file_paths)).values())
    for change in [e.memory for e in entries if e.kind == "change"]:
        if change.status in ("active", "frozen"):
            entries += index.named_by(change, [change.target])
    return [found.finding() for found in involving(index, repository, entries)]


def _asked_by(
    index: Index, repository: Repository, askers: Iterable[Entry], only: Entry | None = None
) -> Iterator[Contradiction]:
    for asker, way in ((entry, way) for entry in askers for way in _prescribed(entry)):
        facts = facts_of(Action.of_example(way), repository)
        candidates = [only] if only else filter(_is_live, suspects(index, facts))
        refusers = {e.memory: e for e in candidates if _can_disagree(asker, e)}
        memories = [asker.memory, *refusers] if refusers else []
        firings = fired(memories, facts, Setting(), Setting()).firings if memories else []
        # Code that fires the asker's own trigger is the Y of "use X, not Y", so is not prescribed.
        if all(firing.memory in refusers for firing in firings):
            for firing in (firing for firing in firings if not firing.is_reminder):
                if not _both_stand(index, asker, refusers[firing.memory]):
                    yield Contradiction(asker, refusers[firing.memory], firing.trigger)


def _prescribed(entry: Entry) -> list[str]:
    """Return the memory's safe ways, and the code that its prose recommends."""
    said = spans(entry.memory, entry.status) if "`" in entry.title + entry.memory.body else ()
    prose = " ".join(span.text for span in said if span.side == PRESCRIBED and "`" in span.text)
    return [*safe_ways(entry.memory), *safe_ways(entry.memory._replace(instead=prose))]


def _is_live(entry: Entry) -> bool:
    return entry.kind in _LIVE.kinds and entry.status in _LIVE.statuses


def _distinct(found: Iterable[Contradiction]) -> list[Contradiction]:
    pairs = {frozenset(entry.file_path for entry in one.entries): one for one in found}
    return sorted(pairs.values(), key=lambda one: (one.asker.id, one.refuser.id))


def _can_disagree(one: Entry, other: Entry) -> bool:
    if any(_is_linked(*pair) or _is_left_out(*pair) for pair in ((one, other), (other, one))):
        return False
    places = list(product(one.memory.places, other.memory.places))
    return not places or any(_may_overlap(*pair) for pair in places)


def _is_linked(entry: Entry, other: Entry) -> bool:
    """Whether `entry` is, cites or rivals `other`: status rules apply, or it builds on `other`."""
    linked = (*entry.memory.cited_ids, *entry.standing.rivals, entry.id)
    return entry.memory.personal == other.memory.personal and other.id in linked


def _is_left_out(entry: Entry, by: Entry) -> bool:
    places = entry.memory.places
    return bool(places) and all(is_left_out(by.memory.paths, place) for place in places)


def _may_overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((f"{fixed_part(place)}/" for place in (one, other)), key=len)
    endings = {p.rpartition("*")[2] for p in (one, other) if is_glob(p) and "{" not in p}
    are_other_types = len(endings) == 2 and all(ending.startswith(".") for ending in endings)
    return (shorter == "/" or longer.startswith(shorter)) and not are_other_types


def _both_stand(index: Index, one: Entry, other: Entry) -> bool:
    ids = {one.id, other.id}
    return any(ids.issubset(change.memory.keeps) for change in index.linking_to(ids))
