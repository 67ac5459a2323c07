"""What the commands that change a memory's status print."""

from collections.abc import Sequence

from engram_py.cli.common import aside, emit_json, say, warn
from engram_py.record.changes import Changed
from engram_py.record.forgetting import Forgotten


def emit_results(results: Sequence[Changed | Forgotten], refs: Sequence[str]) -> None:
    """An object for one REF, and an array for several."""
    objects = [result.to_json() for result in results]
    emit_json(objects if len(refs) > 1 else objects[0])


def report_changes(results: Sequence[Changed], refs: Sequence[str], as_json: bool) -> None:
    if as_json:
        emit_results(results, refs)
        return
    for changed in results:
        _print(changed)
    if any((one.target.kind, one.target.status) == ("question", "resolved") for one in results):
        aside("hint", "if the answer is a rule to keep, record it with `engram new`.")
    for warning in dict.fromkeys(text for changed in results for text in changed.warnings):
        warn(warning)


def _print(changed: Changed) -> None:
    target = changed.target
    say(f'#{target.id} "{target.title}" is {target.status.replace("needs_review", "parked")}.')
    for change in changed.changes:
        other = change.entry.memory.target != target.id
        say(f"{change.file_path}  ({change.entry.title})" if other else change.file_path)
    if changed.changes[0].entry.memory.status == "frozen" and not target.memory.guard_triggers:
        warn(
            "it has no trigger, so `engram check` can only warn of code that goes against it. "
            "To add one, `mark` it active with --unfreeze, `edit` it with --trigger, and freeze it."
        )
