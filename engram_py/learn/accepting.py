"""Turning drafts into memories, and rewording them before that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.guard.backtest.reach import Reach, Rule, reaches
from engram_py.learn import lost
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import Known
from engram_py.learn.lost import restore
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.triggers import readable
from engram_py.record.recorded import Recorded
from engram_py.record.recorder import Recorder
from engram_py.store.writer import Writer, writing
from engram_py.text.lines import clip

# A source sets these. Nobody may give them for a new memory.
PROVENANCE = ("source", "source_id", "source_hash", "quote")
# Stands in until real ids are issued, so that a draft can be checked as a whole file.
ANY_ID = 20000101000000


class Accepted(NamedTuple):
    written: list[tuple[Draft, Recorded]]
    # Drafts that the store already had.
    known: list[Draft]
    # Drafts that could not be written, and stay in the inbox.
    refused: list[Skipped]

    def to_json(self) -> list[dict[str, Any]]:
        """The drafts that were written, each with what `new` says of a memory."""
        return [draft.to_json() | recorded.to_json() for draft, recorded in self.written]

    def warnings(self) -> list[str]:
        """Return each warning once, the most widespread (such as a failed commit) first."""
        ids: defaultdict[str, list[int]] = defaultdict(list)
        for _, recorded in self.written:
            for warning in recorded.warnings:
                ids[warning].append(recorded.id)
        said = []
        for warning, (first, *others) in sorted(ids.items(), key=lambda pair: -len(pair[1])):
            more = f" and {len(others)} more" if others else ""
            said.append(f"#{first}{more}: {warning}")
        return said


def accept(recorder: Recorder, drafts: Sequence[Draft]) -> Accepted:
    """Write the drafts as memories. One that cannot be written does not stop the others."""
    # First, since a new memory may refer to one of them.
    restored = _restore(recorder, [draft for draft in drafts if draft.source == lost.SOURCE])
    recorded = _record(recorder, [draft for draft in drafts if draft.source != lost.SOURCE])
    return Accepted(
        restored.written + recorded.written,
        restored.known + recorded.known,
        restored.refused + recorded.refused,
    )


def _restore(recorder: Recorder, drafts: Sequence[Draft]) -> Accepted:
    if not drafts:
        return Accepted([], [], [])
    with writing(recorder.repository) as writer:
        restored = restore(writer, drafts)
    Inbox(recorder.repository).settle([*restored.memories, *restored.found])
    recorded = recorder.conclude([*restored.memories.values(), *restored.changes], backtest=False)
    written = list(zip(restored.memories, recorded, strict=False))
    return Accepted(written, restored.found, restored.refused)


def _record(recorder: Recorder, drafts: Sequence[Draft]) -> Accepted:
    ready: dict[Draft, Memory] = {}
    known: list[Draft] = []
    refused: list[Skipped] = []

    def sort_out(index: Index, writer: Writer) -> None:
        in_store = Known(index, recorder.repository)
        for draft in drafts:
            if in_store.holds(draft):
                known.append(draft)
                continue
            try:
                memory = _checked(recorder, index, draft, draft.fields())
                writer.prepare(memory._replace(id=ANY_ID))
            except EngramError as error:
                refused.append(Skipped.because_of(error, draft.id))
            else:
                ready[draft] = memory._replace(source_id=memory.source_id or draft.source_id)

    def make(writer: Writer) -> list[Memory]:
        recorder.read(lambda index: sort_out(index, writer))
        numbered = recorder.numbered(writer, list(ready.values()))
        return [_dated(writer, *pair) for pair in zip(ready, numbered, strict=True)]

    # Learning has tested these triggers, and a write's time limit would not cover a batch.
    recorded = recorder.save(make, backtest=len(drafts) == 1) if drafts else []
    Inbox(recorder.repository).settle([*ready, *known])
    return Accepted(list(zip(ready, recorded, strict=True)), known, refused)


def _dated(writer: Writer, draft: Draft, memory: Memory) -> Memory:
    """Backdate the id to the draft's day. The current time of day keeps two clones' ids apart."""
    if not draft.day:
        return memory
    then = int(draft.day.replace("-", "") + str(memory.id)[8:])
    return memory._replace(id=writer.issue_id_after(then)) if then < memory.id else memory


def with_matches(drafts: Sequence[Draft], reach: Mapping[Rule, Reach]) -> list[Draft]:
    return [
        draft._replace(
            matches=tuple(
                f"{clip(readable(trigger), 80)} {reach[draft.memory, trigger]}"
                for trigger in draft.memory.triggers
                if reach[draft.memory, trigger].lines or reach[draft.memory, trigger].commits
            )
        )
        for draft in drafts
    ]


def reword(recorder: Recorder, draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """Each field that is given replaces the draft's, and an empty one clears it."""
    fields = draft.fields() | dict(changes)
    reworded = draft._replace(
        memory=recorder.read(lambda index: _checked(recorder, index, draft, fields))
    )
    if (reworded.memory.triggers, reworded.memory.paths) != (
        draft.memory.triggers,
        draft.memory.paths,
    ):
        [reworded] = with_matches([reworded], reaches(recorder.repository, [reworded.memory]))
    Inbox(recorder.repository).put(reworded)
    return reworded


def _checked(recorder: Recorder, index: Index, draft: Draft, fields: Mapping[str, Any]) -> Memory:
    # Only a lost memory has `written_after`.
    kept = (*PROVENANCE, "written_after")
    given = {name: value for name, value in fields.items() if name not in kept}
    provenance = {name: getattr(draft.memory, name) for name in kept}
    return recorder.draft(index, given)._replace(**provenance)
