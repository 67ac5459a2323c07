"""The usage log, added up for the memories of this branch."""

import shlex
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.usage.log import BRIEFED, PAUSED, RECALLED, WARNED, name_of

_DAY_SECONDS = 24 * 60 * 60
# Of a memory's overridden actions, the latest few are enough to quiet at one time.
_MOST_REMEDIES = 5


class Counts(NamedTuple):
    entry: Entry
    briefed: int
    recalled: int
    warned: int
    paused: int
    heeded: int

    @property
    def uses(self) -> int:
        return self.briefed + self.recalled + self.warned + self.paused

    @property
    def overridden(self) -> int:
        return self.paused - self.heeded

    def to_json(self) -> dict[str, Any]:
        counts = self._asdict()
        del counts["entry"]
        return _named(self.entry) | counts


class Overridden(NamedTuple):
    counts: Counts
    # Empty if no example could be kept, and no trigger fired.
    command: str

    def to_json(self) -> dict[str, Any]:
        return self.counts.to_json() | {"command": self.command or None}


class HookTime(NamedTuple):
    runs: int
    total_ms: float
    median_ms: float


class Stats(NamedTuple):
    # Those in force, and any other that was used. The most telling come first.
    memories: list[Counts]
    overridden: list[Overridden]
    tokens: int
    hooks: HookTime
    # When the first answer in the period was logged; None if there is none.
    since: datetime | None
    days: int | None
    enabled: bool
    warnings: Sequence[Finding] = ()

    @property
    def never_used(self) -> list[Entry]:
        return [counts.entry for counts in self.memories if not counts.uses]

    def to_json(self) -> dict[str, Any]:
        return {
            "memories": [counts.to_json() for counts in self.memories],
            "overridden": [overridden.to_json() for overridden in self.overridden],
            "never_used": [_named(entry) for entry in self.never_used],
            "tokens": self.tokens,
            "hooks": self.hooks._asdict(),
            "since": self.since.isoformat() if self.since else None,
            "days": self.days,
            "enabled": self.enabled,
        }


def _named(entry: Entry) -> dict[str, Any]:
    return {"id": entry.id, "title": entry.title, "personal": entry.memory.personal}


class _Remedy(NamedTuple):
    drop: list[str]
    fine: list[str]


class _Totals:
    def __init__(self) -> None:
        self.since: datetime | None = None
        self.tokens = 0
        self.hook_ms: list[float] = []
        self.uses: Counter[tuple[str, str]] = Counter()
        # By memory, the actions that were repeated after it had paused them.
        self.repeated: dict[str, list[str]] = defaultdict(list)
        self.remedies: dict[tuple[str, str], _Remedy] = {}
        # By action, the memories whose pause has been heeded so far.
        self._heeded: dict[str, list[str]] = {}

    def add(self, record: dict[str, Any]) -> None:
        self.since = self.since or datetime.fromtimestamp(record["at"], UTC)
        self.tokens += int(record.get("tokens", 0))
        if "hook_ms" in record:
            self.hook_ms.append(float(record["hook_ms"]))
        # A memory pauses an action once, so this is one call that came to two hooks.
        if record.get(PAUSED) and record[PAUSED] == self._heeded.get(record.get("action", "")):
            return
        for how in (BRIEFED, RECALLED, WARNED, PAUSED):
            self.uses.update((name, how) for name in set(record.get(how, ())))
        if action := record.get("action"):
            for name in self._heeded.pop(action, ()):
                self.repeated[name].append(action)
            self._heeded[action] = record.get(PAUSED, [])
            for name, remedy in dict(record.get("remedies", {})).items():
                self.remedies[name, action] = _Remedy(**remedy)

    def counts(self, entry: Entry) -> Counts:
        name = name_of(entry)
        uses = {how: self.uses[name, how] for how in (BRIEFED, RECALLED, WARNED, PAUSED)}
        return Counts(entry, **uses, heeded=uses[PAUSED] - len(self.repeated[name]))

    def remedies_for(self, entry: Entry) -> list[_Remedy]:
        name = name_of(entry)
        found = (self.remedies.get((name, action)) for action in self.repeated[name])
        return list(filter(None, found))[-_MOST_REMEDIES:]


def stats(
    records: Iterable[Any], entries: Sequence[Entry], days: int | None, *, enabled: bool
) -> Stats:
    if days is not None and days < 1:
        hint = "Give 1 or more, or leave it out for the whole log."
        raise EngramError(f"cannot count the last {days} days", hint=hint)
    totals, now = _Totals(), int(time.time())
    start = now - days * _DAY_SECONDS if days else 0
    for record in records:
        with suppress(TypeError, KeyError, ValueError, OverflowError):  # a damaged line
            if record["at"] >= start:
                totals.add(record)
    memories = [c for c in map(totals.counts, entries) if c.uses or _is_in_force(c.entry)]
    memories.sort(key=lambda c: (c.paused, c.warned, c.recalled, c.briefed), reverse=True)
    times = totals.hook_ms
    hooks = HookTime(len(times), round(sum(times), 1), round(statistics.median(times or [0]), 1))
    overridden = _mostly_overridden(memories, totals)
    return Stats(memories, overridden, totals.tokens, hooks, totals.since, days, enabled)


def _is_in_force(entry: Entry) -> bool:
    return entry.in_force


def _mostly_overridden(memories: Sequence[Counts], totals: _Totals) -> list[Overridden]:
    """Without those that have been quieted since."""
    files_with_id = Counter(counts.entry.id for counts in memories)
    found = []
    for counts in memories:
        entry = counts.entry
        if counts.overridden <= counts.heeded or not _is_in_force(entry):
            continue
        remedies = totals.remedies_for(entry)
        if flags := _flags_still_needed(entry, remedies):
            ref = str(entry.id) if files_with_id[entry.id] == 1 else entry.file_path
            unfreeze = ["--unfreeze"] if entry.is_frozen else []
            found.append(Overridden(counts, shlex.join(["engram", "edit", ref, *flags, *unfreeze])))
        elif not any(remedy.drop or remedy.fine for remedy in remedies):
            found.append(Overridden(counts, ""))
    return found


def _flags_still_needed(entry: Entry, remedies: Sequence[_Remedy]) -> list[str]:
    """A `fine` example never quiets a trigger, and with its trigger gone a memory still guesses."""
    memory = entry.memory
    fine = [text for remedy in remedies for text in remedy.fine if text not in memory.fine]
    drop = [text for remedy in remedies for text in remedy.drop if text in memory.triggers]
    drop += [text for text in fine if text in memory.against]  # no example may be both
    pairs = [*(("--drop", text) for text in drop), *(("--fine", text) for text in fine)]
    return [word for pair in dict.fromkeys(pairs) for word in pair]
