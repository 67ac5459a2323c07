"""Recording a batch, reconciled as a whole."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.record.recorded import Recorded
from engram_py.record.recorder import Recorder
from engram_py.record.similar import Neighbours, neighbours_of
from engram_py.record.succession import RECURRING, following_on
from engram_py.store.writer import Writer

_SHAPE = 'Give a JSON array such as [{"title": "...", "kind": "decision", "body": "..."}].'


class Duplicate(NamedTuple):
    title: str
    # The memory that already says it.
    id: int
    status: str


class Captured(NamedTuple):
    written: list[Recorded]
    duplicates: list[Duplicate]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for one in self.written for text in one.warnings))

    def to_json(self) -> dict[str, Any]:
        return {
            "written": [r.to_json() | {"title": r.entry.title} for r in self.written],
            "parked": [r.id for r in self.written if r.entry.status == "needs_review"],
            "duplicates": [duplicate._asdict() for duplicate in self.duplicates],
        }


class _Reconciled(NamedTuple):
    fresh: list[Memory]
    neighbours: list[Neighbours]
    duplicates: list[Duplicate]


def capture(recorder: Recorder, items: Sequence[Mapping[str, Any]]) -> Captured:
    """Record a batch, skipping duplicates. An item may name an earlier one by its exact title."""
    if not isinstance(items, list | tuple):
        raise EngramError("a batch must be an array", hint=_SHAPE)
    outcome = _Reconciled([], [], [])

    def make(writer: Writer) -> list[Memory]:
        nonlocal outcome
        ids = writer.issue_ids(len(items))
        outcome = recorder.read(lambda index: _reconcile(recorder, writer, index, items, ids))
        return outcome.fresh

    personal = any(isinstance(item, Mapping) and item.get("personal") for item in items)
    written = zip(recorder.save(make, personal), outcome.neighbours, strict=True)
    recorded = [one._replace(similar=near.similar, nearest=near.nearest) for one, near in written]
    return Captured(recorded, outcome.duplicates)


def _reconcile(
    recorder: Recorder,
    writer: Writer,
    index: Index,
    items: Sequence[Mapping[str, Any]],
    ids: list[int],
) -> _Reconciled:
    outcome = _Reconciled([], [], [])
    rows_by_title: dict[str, list[int]] = {}
    for row, _, _, title, _ in index.names():
        rows_by_title.setdefault(title.casefold(), []).append(row)
    in_batch: dict[Memory, tuple[int, str]] = {}
    replaced: set[int] = set()
    for number, (item, memory_id) in enumerate(zip(items, ids, strict=True), 1):
        try:
            if not isinstance(item, Mapping):
                raise EngramError("it is not an object", hint=_SHAPE)
            draft = recorder.draft(index, item, outcome.fresh)._replace(id=memory_id)
            draft = following_on(index, recorder.signed(draft), outcome.fresh)
            writer.prepare(draft)
        except EngramError as error:
            message = f"item {number}: {error.message}; nothing was written"
            raise EngramError(message, hint=error.hint) from None
        same_title = index.at(rows_by_title.get(draft.title.casefold(), ())).values()
        # A fault can come back and work can be taken up again, so those may be said anew.
        current = [e for e in same_title if e.kind not in RECURRING or e.status == "active"]
        known = {_content(e.memory): (e.id, e.status) for e in reversed(current)} | in_batch
        same = known.get(_content(draft))
        if same and same[0] not in replaced:
            outcome.duplicates.append(Duplicate(draft.title, *same))
            continue
        if draft.kind in RECURRING:
            replaced.update(draft.supersedes)
        in_batch[_content(draft)] = memory_id, draft.status or "active"
        outcome.fresh.append(draft)
        outcome.neighbours.append(neighbours_of(index, draft))
    return outcome


def _content(memory: Memory) -> Memory:
    """Return the memory without the fields that differ between recordings of the same fact."""
    return memory._replace(
        title=memory.title.casefold(),
        body=" ".join(memory.body.split()),
        status=memory.status or "active",
        supersedes=() if memory.kind in RECURRING else memory.supersedes,
        written_after=(),
        id=0,
        author="",
        agent="",
        branch="",
        commit="",
        file_path="",
    )
