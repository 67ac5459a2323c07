"""Linking a new file to earlier ones. Call under the writers' lock, so the answer still holds."""

from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.status import is_release

# A new memory of these kinds automatically supersedes the previous one of its series.
RECURRING = ("handoff", "verification")


def live_handoffs(index: Index, branch: str) -> list[Entry]:
    """Newest first."""
    live = index.entries(Filter(kinds=["handoff"], statuses=["active"]))
    return [entry for entry in live if entry.memory.branch == branch]


def may_follow_on(draft: Memory) -> bool:
    """False where `following_on` would change nothing, which spares a read of the store."""
    return draft.kind in RECURRING or bool(draft.links or draft.written_after)


def following_on(index: Index, draft: Memory, batch: Sequence[Memory] = ()) -> Memory:
    """Fill in the draft's `supersedes` and `written_after`. `batch` will be written before it."""
    if draft.kind in RECURRING:
        earlier = _last_of_series(index, draft, batch)
        draft = draft._replace(supersedes=tuple(sorted({*draft.supersedes, *earlier})))
    earlier = _successors_seen(index, draft) if is_release(draft) else _parking_seen(index, draft)
    return draft._replace(written_after=tuple(sorted(earlier)))


def _last_of_series(index: Index, draft: Memory, batch: Sequence[Memory]) -> set[int]:
    statuses = ["active"] if draft.kind == "handoff" else ["active", "frozen", "disputed"]
    live = [entry.memory for entry in index.entries(Filter([draft.kind], statuses))]
    last = {memory.id for memory in live if _series(memory) == _series(draft)}
    for memory in batch:
        if _series(memory) == _series(draft):
            last = last.difference(memory.supersedes) | {memory.id}
    return last


def _series(memory: Memory) -> tuple[str, str, bool, bool]:
    subject = memory.branch if memory.kind == "handoff" else memory.title.casefold()
    return memory.kind, subject, memory.private, memory.personal


def _opposed(memory: Memory) -> tuple[int, ...]:
    return () if memory.kind in ("change", "handoff") else memory.supersedes + memory.conflicts_with


def _successors_seen(index: Index, release: Memory) -> set[int]:
    """Return the ids that already replace or oppose a parked memory; its release approves none."""
    if not any(e.status == "needs_review" for e in index.named_by(release, [release.target])):
        return set()
    return {
        entry.id
        for entry in index.linking_to([release.target])
        if release.target in _opposed(entry.memory) and entry.memory.private == release.private
    }


def _parking_seen(index: Index, draft: Memory) -> set[int]:
    """Return the ids of the draft's parked predecessors, and of changes that released any."""
    older = [entry for entry in index.named_by(draft, _opposed(draft)) if _opposed(entry.memory)]
    ids = {entry.id for entry in older}
    parked = {entry.id for entry in older if entry.status == "needs_review"}
    return parked | {
        entry.id
        for entry in index.linking_to(ids)
        if is_release(entry.memory)
        and entry.memory.target in ids
        and (draft.private or not entry.memory.private)
    }
