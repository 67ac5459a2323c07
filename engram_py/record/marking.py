"""Setting a memory's status, confirming it, and settling its conflicts."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.contradictions import involving
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.memory import Memory
from engram_py.record.anchoring import anchored, renewed
from engram_py.record.changes import (
    Changed,
    Plan,
    carry_out,
    change_to,
    frozen_error,
    require_reason,
    require_unfreeze,
    simulate,
)
from engram_py.record.recorder import Recorder
from engram_py.text.lines import clip

_NEED_NO_REASON = ("", "active", "frozen", "proposed")

RESOLUTIONS = ("accept", "reject", "close", "keep-both")


class Marking(NamedTuple):
    """Without a status, fresh evidence or a new expiry date re-confirms the memory."""

    status: str = ""
    reason: str = ""
    unfreeze: bool = False
    evidence: Sequence[str] = ()
    expires: str = ""


def mark(recorder: Recorder, refs: Sequence[str | int], marking: Marking) -> list[Changed]:
    return carry_out(recorder, refs, marking_plan(recorder, marking))


def marking_plan(recorder: Recorder, marking: Marking) -> Plan:
    status = coerce("status", marking.status)
    if marking.unfreeze and not status:
        raise EngramError(
            "--unfreeze needs a status",
            hint="Run `engram mark REF active --unfreeze --reason WHY`.",
        )
    if status not in _NEED_NO_REASON or marking.unfreeze:
        require_reason(marking.reason)

    def plan(index: Index, target: Entry) -> tuple[list[Memory], list[str]]:
        warnings: list[str] = []
        gives_values = marking.evidence or marking.expires
        reconfirms = status in ("", "active") and not gives_values
        if not status and reconfirms and not target.cites_files:
            hint = "Give a status, --evidence or --expires."
            raise EngramError(f"there is nothing to change in #{target.id}", hint=hint)
        _refuse_if_retired(target, status)
        require_unfreeze(target, status, marking.unfreeze)
        change = change_to(target, status, marking.reason, unfreeze=marking.unfreeze)
        change = change._replace(
            evidence=coerce("evidence", marking.evidence),
            expires=marking.expires and coerce("expires", marking.expires),
        )
        change = anchored(recorder.repository, recorder.start, change)
        if reconfirms and target.cites_files and status in ("", target.status):
            evidence, warnings = renewed(recorder.repository, target)
            change = change._replace(evidence=evidence)
        after = simulate(index, [change])[target.file_path]
        if _shown_state(after) == _shown_state(target):
            raise _no_effect(target)
        if target.status == "frozen" and (successor := after.standing.superseded_by):
            warnings = [
                f"#{successor} was parked against it, and now replaces it. "
                f"If that was not meant, run `engram resolve {successor} --reject --reason WHY`."
            ]
        return [change], warnings

    return plan


def _refuse_if_retired(target: Entry, status: str) -> None:
    if target.standing.superseded_by and target.status == "superseded":
        raise _no_effect(target)
    if status == "frozen" and target.status == "rejected" and target.kind != "rejection":
        raise EngramError(
            f"#{target.id} was rejected, and freezing it would put it back in force",
            hint="Freeze what was chosen, or record a `--kind rejection` and freeze that.",
        )
    if status == "frozen" and target.status in ("deprecated", "stale"):
        raise EngramError(
            f"#{target.id} is {target.status}, and freezing it would put it back in force",
            hint=f"If that is meant, run `engram mark {target.id} active` first.",
        )


def _shown_state(entry: Entry) -> tuple[object, ...]:
    return entry.status, entry.evidence, entry.expires, entry.standing.changes_disagree


def _no_effect(target: Entry) -> EngramError:
    hint = {
        "needs_review": "Use `engram resolve` with --reject, or with --accept --unfreeze.",
        "expired": "Renew it with --expires DATE.",
    }.get(target.status)
    if target.status == "superseded" and target.standing.superseded_by:
        hint = f"Change its successor, {target.standing.superseded_by}, instead."
    return EngramError(
        f"that would change nothing: #{target.id} is {target.status.replace('_', ' ')}",
        hint=hint or f"`engram why {target.id}` shows how it came to be so.",
    )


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
