"""What a new file follows on from. Ask under the writers' lock, so that the answer still holds."""

from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.status import is_release

# A new one of these follows on from the last, and supersedes it unasked.
RECURRING = ("handoff", "verification")


def live_handoffs(index: Index, branch: str) -> list[Entry]:
    """Newest first."""
    live = index.entries(Filter(kinds=["handoff"], statuses=["active"]))
    return [entry for entry in live if entry.memory.branch == branch]


def may_follow_on(draft: Memory) -> bool:
    """False where `following_on` would change nothing, which spares a read of the store."""
    return draft.kind in RECURRING or bool(draft.links or draft.written_after)


def following_on(index: Index, draft: Memory, batch: Sequence[Memory] = ()) -> Memory:
    """With `supersedes` and `written_after` filled in. `batch` is about to be written before it."""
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
    """Those already on top of a parked memory, which its release does not approve."""
    if not any(e.status == "needs_review" for e in index.named_by(release, [release.target])):
        return set()
    return {
        entry.id
        for entry in index.linking_to([release.target])
        if release.target in _opposed(entry.memory) and entry.memory.private == release.private
    }


def _parking_seen(index: Index, draft: Memory) -> set[int]:
    """Its predecessors that are still parked, and the releases of those that once were."""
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
