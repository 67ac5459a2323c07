"""Setting a memory's status, or confirming that it still holds."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.memory import Memory
from engram_py.record.anchoring import anchored
from engram_py.record.changes import (
    Changed,
    Plan,
    carry_out,
    change_to,
    require_reason,
    require_unfreeze,
    simulate,
)
from engram_py.record.citing import renewed
from engram_py.record.recorder import Recorder

_NEED_NO_REASON = ("", "active", "frozen", "proposed")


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
