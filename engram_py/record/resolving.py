"""Settling a conflict, a parked memory or an open question."""

from collections.abc import Sequence

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.contradictions import involving
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.text import clip
from engram_py.record.changes import (
    Changed,
    carry_out,
    change_to,
    frozen_error,
    require_reason,
    require_unfreeze,
    simulate,
)
from engram_py.record.marking import Marking, marking_plan
from engram_py.record.recorder import Recorder

RESOLUTIONS = ("accept", "reject", "close", "keep-both")


def resolve(
    recorder: Recorder, refs: Sequence[str | int], how: str, reason: str, unfreeze: bool
) -> list[Changed]:
    if how not in RESOLUTIONS:
        raise EngramError(
            f"{how!r} is no resolution", hint=f"Use one of: {', '.join(RESOLUTIONS)}."
        )
    require_reason(reason)

    def plan(index: Index, target: Entry) -> tuple[list[Memory], list[str]]:
        if how == "accept":
            return _accepting(index, target, reason, unfreeze), []
        if how == "keep-both":
            return _keeping(index, recorder.repository, target, reason, unfreeze), []
        parked = target.status == "needs_review"
        status = "rejected" if how == "reject" or parked else "resolved"
        return marking_plan(recorder, Marking(status, reason, unfreeze and not parked))(
            index, target
        )

    return carry_out(recorder, refs, plan)


def _accepting(index: Index, target: Entry, reason: str, unfreeze: bool) -> list[Memory]:
    changes = []
    undecided = target.status in ("needs_review", "proposed", "disputed")
    if undecided or target.standing.changes_disagree:
        status = "frozen" if target.status == "frozen" else "active"
        require_unfreeze(target, status, unfreeze)
        changes.append(change_to(target, status, reason, unfreeze=unfreeze and status == "active"))
    # Rejecting a rival can bring back the one that it replaced, which is then a rival too.
    while True:
        now = simulate(index, changes or [change_to(target, "", "")])
        done = {change.target for change in changes}
        rival_ids = set(now[target.file_path].standing.rivals) - done
        rivals = [
            entry
            for entry in now.values()
            if entry.id in rival_ids and entry.store_labels == target.store_labels
        ]
        if not rivals:
            break
        for rival in rivals:
            require_unfreeze(rival, "rejected", unfreeze)
            changes.append(change_to(rival, "rejected", reason, unfreeze=unfreeze))
    if changes and changes[0].target != target.id:
        # Said outright, so that the opposite choice on another branch is seen to disagree.
        changes.insert(0, change_to(target, target.standing.status, reason))
    if not changes:
        raise EngramError(
            f"#{target.id} is {target.status}, and has no rival to reject",
            hint="`engram validate` lists what needs resolving.",
        )
    return changes


def _keeping(
    index: Index, repository: Repository, target: Entry, reason: str, unfreeze: bool
) -> list[Memory]:
    groups = [target.standing.rivals] if target.standing.rivals else []
    frozen: list[Entry] = []
    # A change for each, since one that named them all would settle their own conflicts too.
    for found in involving(index, repository, [target]):
        opposite = found.other_than(target.memory)
        other = opposite.memory
        if other.personal != target.memory.personal or other.private > target.memory.private:
            continue
        if not unfreeze and "frozen" in (target.status, opposite.status):
            frozen.append(opposite if opposite.status == "frozen" else target)
        else:
            groups.append((other.id,))
    if frozen and not groups:
        raise frozen_error(frozen[0])
    if not groups:
        raise EngramError(
            f"#{target.id} has no rival",
            hint="`engram validate` and `engram audit` list what needs resolving.",
        )
    title = clip(f"Kept beside its rivals: {target.title}", 120)
    change = change_to(target, "", reason)._replace(title=title)
    return [change._replace(keeps=tuple(sorted({target.id, *group}))) for group in groups]
