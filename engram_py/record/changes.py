"""Changing a memory's status by adding a file. Each change is tried on paper first."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.contradictions.search import involving
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce, tidy_body
from engram_py.model.memory import Memory
from engram_py.model.text import clip
from engram_py.recall.lineage import family, standing_among
from engram_py.recall.refs import find_all, find_one
from engram_py.record.citing import renewed
from engram_py.record.drafts import anchored
from engram_py.record.recorder import Recorded, Recorder

RESOLUTIONS = ("accept", "reject", "close", "keep-both")
_NEED_NO_REASON = ("", "active", "frozen", "proposed")
# Later than any real id, as the change will be.
_PAPER_ID = 99_999_999_000_000


class Changed(NamedTuple):
    """`target` is the memory as it now stands."""

    target: Entry
    changes: list[Recorded]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for change in self.changes for text in change.warnings))

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.changes[0].id,
            "file_path": self.changes[0].file_path,
            "target": self.target.summary(),
            "changes": [change.entry.summary() for change in self.changes],
            "committed": self.changes[0].committed,
            "warnings": self.warnings,
        }


# The changes that one memory needs, and warnings about them.
Plan = Callable[[Index, Entry], tuple[list[Memory], list[str]]]


class Marking(NamedTuple):
    """Without a status, fresh evidence or a new expiry date re-confirms the memory."""

    status: str = ""
    reason: str = ""
    unfreeze: bool = False
    evidence: Sequence[str] = ()
    expires: str = ""


def change_to(target: Entry, status: str, reason: str, *, unfreeze: bool = False) -> Memory:
    activated = "Unfrozen" if target.status == "frozen" else "In force"
    verb = {"": "Re-confirmed", "active": activated}.get(status, status.capitalize())
    return Memory(
        clip(f"{verb}: {target.title}", 120),
        tidy_body(reason),
        kind="change",
        status=status,
        target=target.id,
        supersedes=target.standing.live_changes,
        unfreeze=unfreeze and target.status in ("frozen", "needs_review"),
        private=target.memory.private,
        personal=target.memory.personal,
    )


def mark(recorder: Recorder, ref: str | int, marking: Marking) -> Changed:
    return mark_all(recorder, [ref], marking)[0]


def mark_all(recorder: Recorder, refs: Sequence[str | int], marking: Marking) -> list[Changed]:
    return _carry_out(recorder, refs, _marking(recorder, marking))


def _marking(recorder: Recorder, marking: Marking) -> Plan:
    status = coerce("status", marking.status)
    if marking.unfreeze and not status:
        raise EngramError(
            "--unfreeze needs a status",
            hint="Run `engram mark REF active --unfreeze --reason WHY`.",
        )
    if status not in _NEED_NO_REASON or marking.unfreeze:
        _require_reason(marking.reason)

    def plan(index: Index, target: Entry) -> tuple[list[Memory], list[str]]:
        warnings: list[str] = []
        reconfirms = not marking.evidence and status in ("", "active") and not marking.expires
        if not status and reconfirms and not target.cites_files:
            hint = "Give a status, --evidence or --expires."
            raise EngramError(f"there is nothing to change in #{target.id}", hint=hint)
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
        _require_unfreeze(target, status, marking.unfreeze)
        change = change_to(target, status, marking.reason, unfreeze=marking.unfreeze)
        change = change._replace(
            evidence=coerce("evidence", marking.evidence),
            expires=marking.expires and coerce("expires", marking.expires),
        )
        change = anchored(recorder.repository, recorder.start, change)
        if reconfirms and target.cites_files and status in ("", target.status):
            evidence, warnings = renewed(recorder.repository, target)
            change = change._replace(evidence=evidence)
        after = on_paper(index, [change])[target.file_path]
        if _visible(after) == _visible(target):
            raise _no_effect(target)
        if target.status == "frozen" and (heir := after.standing.superseded_by):
            warnings = [
                f"#{heir} was parked against it, and now replaces it. "
                f"If that was not meant, run `engram resolve {heir} --reject --reason WHY`."
            ]
        return [change], warnings

    return plan


def resolve(recorder: Recorder, ref: str | int, how: str, reason: str, unfreeze: bool) -> Changed:
    return resolve_all(recorder, [ref], how, reason, unfreeze)[0]


def resolve_all(
    recorder: Recorder, refs: Sequence[str | int], how: str, reason: str, unfreeze: bool
) -> list[Changed]:
    if how not in RESOLUTIONS:
        raise EngramError(
            f"{how!r} is no resolution", hint=f"Use one of: {', '.join(RESOLUTIONS)}."
        )
    _require_reason(reason)

    def plan(index: Index, target: Entry) -> tuple[list[Memory], list[str]]:
        if how == "accept":
            return _accepting(index, target, reason, unfreeze), []
        if how == "keep-both":
            return _keeping(index, target, reason), []
        parked = target.status == "needs_review"
        status = "rejected" if how == "reject" or parked else "resolved"
        return _marking(recorder, Marking(status, reason, unfreeze and not parked))(index, target)

    return _carry_out(recorder, refs, plan)


def on_paper(index: Index, changes: Sequence[Memory]) -> dict[str, Entry]:
    """The memories that these changes bear on, by path, as they would stand afterwards."""
    drafts = [c._replace(id=_PAPER_ID + n, file_path=str(n)) for n, c in enumerate(changes)]
    return standing_among(
        index, [e.memory for e in family(index, (c.target for c in changes))] + drafts
    )


def _carry_out(recorder: Recorder, refs: Sequence[str | int], plan: Plan) -> list[Changed]:
    """All are planned before any is written, so one refusal leaves every memory as it was."""
    named = recorder.read(lambda index: find_all(index, refs))
    plans: list[tuple[Entry, list[Memory], list[str]]] = []

    def planned(index: Index) -> list[Memory]:
        plans[:] = [(target, *plan(index, target)) for target in _targets(index, refs)]
        return _one_for_each([change for _, changes, _ in plans for change in changes])

    saved = recorder.save(
        lambda writer: recorder.numbered(writer, recorder.read(planned)),
        any(entry.memory.personal for entry in named),
    )
    written = {_subject(one.entry.memory): one for one in saved}

    def results(index: Index) -> list[Changed]:
        done = []
        for target, changes, warnings in plans:
            first, *others = (written[_subject(change)] for change in changes)
            now = find_one(index, target.id, personal=target.memory.personal)
            done.append(
                Changed(now, [first._replace(warnings=[*first.warnings, *warnings]), *others])
            )
        return done

    return recorder.read(results)


def _targets(index: Index, refs: Sequence[str | int]) -> list[Entry]:
    targets = find_all(index, refs)
    for target in targets:
        if target.kind == "change":
            raise EngramError(
                f"#{target.id} is a change", hint=f"Name its target, {target.memory.target}."
            )
        if len(index.named_by(target.memory, [target.id])) > 1:
            raise EngramError(
                f"several files share the id {target.id}", hint="Run `engram renumber` first."
            )
    return targets


def _subject(change: Memory) -> tuple[int, bool]:
    return change.target, change.personal


def _one_for_each(changes: Sequence[Memory]) -> list[Memory]:
    """Two memories that are accepted may share a rival, or be each other's."""
    kept: dict[tuple[int, bool], Memory] = {}
    for change in changes:
        if kept.setdefault(_subject(change), change).status != change.status:
            raise EngramError(
                f"that would both accept and reject #{change.target}",
                hint="Accept one of the rivals, or let them all stand with --keep-both.",
            )
    return list(kept.values())


def _accepting(index: Index, target: Entry, reason: str, unfreeze: bool) -> list[Memory]:
    changes = []
    undecided = target.status in ("needs_review", "proposed", "disputed")
    if undecided or target.standing.changes_disagree:
        status = "frozen" if target.status == "frozen" else "active"
        _require_unfreeze(target, status, unfreeze)
        changes.append(change_to(target, status, reason, unfreeze=unfreeze and status == "active"))
    # Rejecting a rival can bring back the one that it replaced, which is then a rival too.
    while True:
        now = on_paper(index, changes or [change_to(target, "", "")])
        done = {change.target for change in changes}
        rivals = [e for e in now.values() if e.id in now[target.file_path].standing.rivals]
        rivals = [e for e in rivals if e.id not in done and e.store_labels == target.store_labels]
        if not rivals:
            break
        for rival in rivals:
            _require_unfreeze(rival, "rejected", unfreeze)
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


def _keeping(index: Index, target: Entry, reason: str) -> list[Memory]:
    groups = [target.standing.rivals] if target.standing.rivals else []
    # A change for each, since one that named them all would settle their quarrels too.
    for found in involving(index, [target]):
        other = found.other_than(target.memory).memory
        if other.personal == target.memory.personal and other.private <= target.memory.private:
            groups.append((other.id,))
    if not groups:
        raise EngramError(
            f"#{target.id} has no rival",
            hint="`engram validate` and `engram audit` list what needs resolving.",
        )
    title = clip(f"Kept beside its rivals: {target.title}", 120)
    change = change_to(target, "", reason)._replace(title=title)
    return [change._replace(keeps=tuple(sorted({target.id, *group}))) for group in groups]


def _visible(entry: Entry) -> tuple[object, ...]:
    return entry.status, entry.evidence, entry.expires, entry.standing.changes_disagree


def _require_reason(reason: str) -> None:
    if not reason.strip():
        raise EngramError(
            "this change needs a reason", hint='Add --reason "why", for whoever finds it later.'
        )


def _require_unfreeze(target: Entry, status: str, unfreeze: bool) -> None:
    if not unfreeze and target.status == "frozen" and status not in ("", "frozen"):
        raise frozen_error(target)
    if not unfreeze and target.status == "needs_review" and status == "active":
        frozen = ", ".join(f"#{frozen_id}" for frozen_id in target.standing.opposes)
        raise EngramError(
            f"accepting #{target.id} overrides frozen {frozen}",
            hint="That is a person's decision. If it has been made, add --unfreeze.",
        )


def frozen_error(target: Entry) -> EngramError:
    return EngramError(
        f'#{target.id} "{clip(target.title, 60)}" is frozen',
        hint="Overriding it is a person's decision. If it has been made, add --unfreeze.",
    )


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
