"""Keeping copies of another repository's memories in sync with it.

The copies are all the state there is. Each holds a hash of every value that it was given, by which
an update tells what the source has changed from what this repository has.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engram_py.git.remote import Fetched
from engram_py.importers.draft import ImportReport, Skipped
from engram_py.importers.reconcile import Plan
from engram_py.model.entry import Entry, Standing
from engram_py.model.errors import EngramError
from engram_py.model.ids import date_of, following, imported_id
from engram_py.model.memory import Memory
from engram_py.model.status import assess
from engram_py.record.changes import change_to
from engram_py.store.parse import parse_memory
from engram_py.store.writer import Writer

_MARK = "shared-"
_IN_FORCE = ("active", "frozen", "disputed", "rejected")
_SINGLE = (
    *("title", "body", "kind", "status", "confidence", "instead", "retry_unless", "outcome"),
    *("method", "expires", "pin", "author"),
)
_LISTS = ("topics", "triggers", "against", "fine", "retry_when", "evidence", "paths")
_HASH_DIGITS = 6


def sources_of(memories: Iterable[Memory]) -> list[str]:
    return sorted({memory.source for memory in memories if _is_copy(memory)})


def plan_update(
    fetched: Mapping[str, Fetched],
    topics: Sequence[str] | None,
    existing: Sequence[Entry],
    writer: Writer,
) -> Plan:
    """`topics` are followed from now on, besides those that are already. None adds none."""
    plan = Plan(ImportReport([], [], [], [], []), {})
    for source, files in fetched.items():
        copies = [e for e in existing if _is_copy(e.memory) and e.memory.source == source]
        _Update(source, files, copies, topics, writer, plan).run()
    return plan


class _Update:
    def __init__(
        self,
        source: str,
        fetched: Fetched,
        copies: Sequence[Entry],
        topics: Sequence[str] | None,
        writer: Writer,
        plan: Plan,
    ) -> None:
        self._source, self._fetched, self._writer, self._plan = source, fetched, writer, plan
        self._copies = {entry.memory.source_id: entry for entry in copies}
        self._ids = {name: entry.id for name, entry in self._copies.items()}
        choices = [entry.memory.source_topics for entry in copies]
        asked = [] if topics is None else [tuple(topic.lower() for topic in topics)]
        self._topics = _all_of([*choices, *asked])
        self._are_topics_recorded = self._topics == _all_of(choices)

    def run(self) -> None:
        theirs, unreadable = self._theirs()
        for name, memory in theirs.items():
            is_successor = any(f"{_MARK}{id_}" in self._copies for id_ in memory.supersedes)
            is_chosen = not self._topics or {*self._topics} & {*map(str.lower, memory.topics)}
            is_wanted = (memory.status or "active") in _IN_FORCE and (is_chosen or is_successor)
            if name not in self._copies and is_wanted:
                self._add(name, memory)
        for name, copy in self._copies.items():
            if name in theirs:
                self._update(copy, theirs[name])
            elif name not in unreadable:
                self._retire(copy)

    def _theirs(self) -> tuple[dict[str, Memory], set[str]]:
        """Return the source's memories (effective status) by `source_id`, and unreadable ids."""
        memories, unreadable = [], set()
        for path, data in sorted(self._fetched.files.items()):
            try:
                if data is None:
                    raise EngramError("it is over the limit of 1 MB", hint="Split it there.")
                memories.append(parse_memory(path, data)[0])
            except EngramError as error:
                unreadable.add(_MARK + path.rpartition("/")[2].partition("_")[0])
                self._skip(path, error)
        standings = assess(memories).standings
        found = {}
        for memory in (memory for memory in memories if memory.kind not in ("change", "handoff")):
            name = f"{_MARK}{memory.id}"
            name += f"-{memory.slug}" if name in found else ""  # the source has an id twice
            found[name] = _portable(memory, standings[memory.file_path])
        return found, unreadable

    def _add(self, name: str, theirs: Memory) -> None:
        free = imported_id(date_of(theirs.id), self._source, name)
        while free in self._writer.taken_ids:
            free = following(free)
        self._writer.taken_ids.add(free)
        values = {field: getattr(theirs, field) for field in (*_SINGLE, *_LISTS)}
        older = (self._ids.get(f"{_MARK}{id_}") for id_ in theirs.supersedes)
        copy = Memory(**values, id=free, source=self._source, source_id=name)
        copy = copy._replace(supersedes=tuple(filter(None, older)))
        if written := self._write(self._stamped(copy, theirs)):
            self._plan.report.added.append(written)
            self._are_topics_recorded = True

    def _update(self, copy: Entry, theirs: Memory) -> None:
        ours = copy.memory
        if _hashes(theirs) != ours.source_hash:
            self._replace(copy, self._stamped(_merged(ours, theirs), theirs))
        elif self._are_topics_recorded:
            self._plan.report.unchanged.append(ours)
        elif written := self._write(ours._replace(source_topics=self._topics)):
            # A topic that has brought nothing yet is still to be followed.
            self._plan.report.updated.append(written)
            self._are_topics_recorded = True

    def _retire(self, copy: Entry) -> None:
        """Deprecate a copy whose original the source has deleted."""
        ours = copy.memory
        if (ours.status or "active") not in _IN_FORCE:
            self._plan.report.unchanged.append(ours)
            return
        hashes = ours.source_hash.replace(
            _hash("status", ours.status), _hash("status", "deprecated")
        )
        commit = self._fetched.commit[:12]
        self._replace(copy, ours._replace(status="deprecated", source_hash=hashes, commit=commit))

    def _replace(self, copy: Entry, now: Memory) -> None:
        before, status = copy.memory, copy.standing.status
        if status == "frozen" and before.status != "frozen" and now.status != "frozen":
            hint = "Lift the freeze to take the new version."
            self._skip(before.file_path, EngramError("it was frozen here", hint=hint))
            return
        is_retired_here = status in ("deprecated", "superseded") and status != before.status
        if is_retired_here and now.status == "frozen":  # a freeze would outrank its retirement
            now = now._replace(status=before.status)
        if not (written := self._write(now)):
            return
        self._plan.report.updated.append(written)
        # A change file outranks the copy's own status, and is how a reviewer learns of an unfreeze.
        is_outranked = copy.standing.live_changes and status == (before.status or "active")
        if status == "frozen" or (is_outranked and now.status != before.status):
            reason = f"It changed in {self._source}, at {self._fetched.commit[:12]}."
            change = change_to(copy, now.status or "active", reason, unfreeze=status == "frozen")
            self._write(change._replace(id=self._writer.issue_ids(1)[0]))

    def _stamped(self, copy: Memory, theirs: Memory) -> Memory:
        commit = self._fetched.commit[:12]
        return copy._replace(commit=commit, source_hash=_hashes(theirs), source_topics=self._topics)

    def _write(self, memory: Memory) -> Memory | None:
        try:
            memory, data = self._writer.prepare(memory)
        except EngramError as error:
            self._skip(memory.source_id, error)
            return None
        self._plan.files[memory.file_path] = data
        return memory

    def _skip(self, name: str, error: EngramError) -> None:
        self._plan.report.skipped.append(
            Skipped(f"{self._source} {name}", error.message, error.hint)
        )


def _all_of(choices: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Return the union of the topic lists. An empty list means every memory, and so wins."""
    return tuple(sorted({topic for one in choices for topic in one})) if all(choices) else ()


def _is_copy(memory: Memory) -> bool:
    return memory.source_id.startswith(_MARK) and bool(memory.source) and not memory.private


def _portable(memory: Memory, standing: Standing) -> Memory:
    """Return the memory without its cited files and commits, which are another repository's."""
    status = {"active": "", "needs_review": "proposed"}.get(standing.status, standing.status)
    cited = standing.evidence or memory.evidence
    return memory._replace(
        status=status,
        expires=standing.expires or memory.expires,
        evidence=tuple(one for one in cited if not one.startswith(("file:", "commit:"))),
    )


def _hash(field: str, value: object) -> str:
    return hashlib.sha256(f"{field}\0{value}".encode(errors="replace")).hexdigest()[:_HASH_DIGITS]


def _hashes(memory: Memory) -> str:
    values = [(field, getattr(memory, field)) for field in (*_SINGLE, "places")]
    values += [(field, item) for field in _LISTS for item in getattr(memory, field)]
    return "".join(_hash(*pair) for pair in values)


def _merged(ours: Memory, theirs: Memory) -> Memory:
    """The source's version, with what this repository has changed, added or dropped."""
    hashes = ours.source_hash
    given = {hashes[at : at + _HASH_DIGITS] for at in range(0, len(hashes), _HASH_DIGITS)}

    def was_given(field: str, value: object) -> bool:
        return _hash(field, value) in given

    merged: dict[str, Any] = {
        f: getattr(theirs, f) for f in _SINGLE if was_given(f, getattr(ours, f))
    }
    for field in _LISTS:
        held = getattr(ours, field)
        kept = [one for one in getattr(theirs, field) if one in held or not was_given(field, one)]
        added = [one for one in held if not was_given(field, one)]
        merged[field] = tuple(dict.fromkeys((*kept, *added)))
    if not was_given("places", ours.places):  # more of the source's would widen it again
        left_out = (path for path in merged["paths"] if path.startswith("!"))
        merged["paths"] = (*ours.places, *left_out)
    return ours._replace(**merged)
