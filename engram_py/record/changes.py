"""Changing a memory's status by adding a file. Each change is simulated before it is written."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import tidy_body
from engram_py.model.memory import Memory
from engram_py.recall.history import family, standing_among
from engram_py.recall.refs import find_all, find_one
from engram_py.record.recorded import Recorded
from engram_py.record.recorder import Recorder
from engram_py.text.lines import clip

# Later than any real id, as the change will be.
_SIMULATED_ID = 99_999_999_000_000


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


def simulate(index: Index, changes: Sequence[Memory]) -> dict[str, Entry]:
    """The memories that these changes bear on, by path, as they would stand afterwards."""
    drafts = [c._replace(id=_SIMULATED_ID + n, file_path=str(n)) for n, c in enumerate(changes)]
    related = family(index, (change.target for change in changes))
    return standing_among(index, [entry.memory for entry in related] + drafts)


def carry_out(recorder: Recorder, refs: Sequence[str | int], plan: Plan) -> list[Changed]:
    """Plan every change and then write them, so one refusal leaves every memory as it was."""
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
            first = first._replace(warnings=[*first.warnings, *warnings])
            done.append(Changed(now, [first, *others]))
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
    """Keep one change for each target: accepted memories may share a rival, or be rivals."""
    kept: dict[tuple[int, bool], Memory] = {}
    for change in changes:
        if kept.setdefault(_subject(change), change).status != change.status:
            raise EngramError(
                f"that would both accept and reject #{change.target}",
                hint="Accept one of the rivals, or let them all stand with --keep-both.",
            )
    return list(kept.values())


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise EngramError(
            "this change needs a reason", hint='Add --reason "why", for whoever finds it later.'
        )


def require_unfreeze(target: Entry, status: str, unfreeze: bool) -> None:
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
