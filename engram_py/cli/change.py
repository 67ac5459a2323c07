"""The commands that change a memory's status or id, or delete it."""

import re
from collections.abc import Sequence
from typing import Any

import click

from engram_py.cli.common import aside, emit_json, json_option, open_project, say, warn
from engram_py.cli.options import (
    commit_option,
    field_options,
    reason_option,
    refs_argument,
    unfreeze_option,
)
from engram_py.model.remedy import shell_line
from engram_py.record.changes import Changed
from engram_py.record.forgetting import Forgotten
from engram_py.record.renumbering import Renumbered


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="REF... [STATUS]")
@reason_option
@field_options("evidence", "expires")
@unfreeze_option
@commit_option
@json_option
def mark(words: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Change the status of memories, by adding a file for each.

    STATUS is active, proposed, frozen, disputed, stale, deprecated, rejected, resolved or
    superseded. Without one it is re-confirmed: its citations get fresh fingerprints, or
    --evidence and --expires replace its own.
    """
    refs, status = words, ""
    # Any lone word counts, so that a misspelt status is refused and not looked up as a title.
    if len(words) > 1 and re.fullmatch(r"[A-Za-z_-]*", words[-1].strip()):
        refs, status = words[:-1], words[-1]
    report_changes(open_project().mark(refs, status, **options), refs, as_json)


@click.command()
@click.argument("ref")
@click.option("--reason", default="", help="Why it is locked.")
@commit_option
@json_option
def freeze(ref: str, as_json: bool, **options: Any) -> None:
    """Lock a memory, so that only a person can replace it."""
    report_changes([open_project().freeze(ref, **options)], [ref], as_json)


@click.command()
@refs_argument
@click.option("--accept", is_flag=True, help="REF stands, and its rivals are rejected.")
@click.option("--reject", is_flag=True, help="REF stays only as a guardrail.")
@click.option("--close", is_flag=True, help="REF is settled, and no longer in force.")
@click.option("--keep-both", is_flag=True, help="REF and its rivals stand side by side.")
@reason_option
@unfreeze_option
@commit_option
@json_option
def resolve(refs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Settle conflicts, parked memories or open questions."""
    chosen = [how for how in ("accept", "reject", "close", "keep_both") if options.pop(how)]
    if len(chosen) != 1:
        raise click.UsageError("give one of --accept, --reject, --close and --keep-both")
    how = chosen[0].replace("_", "-")
    report_changes(open_project().resolve(refs, how, **options), refs, as_json)


@click.command()
@refs_argument
@unfreeze_option
@commit_option
@json_option
def forget(refs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Delete memories and the changes made to them."""
    results = open_project().forget(refs, **options)
    if as_json:
        emit_results(results, refs)
        return
    for done in results:
        for path in done.removed:
            say(f"Deleted {path}")
        for entry in done.revived:
            say(f'#{entry.id} "{entry.title}" is {entry.status} again.')
        if done.still_in:
            version = f"{done.still_in}:{done.entry.file_path}"
            say(f"Git history still holds it: git show {shell_line(version)}")
        else:
            say("It was never committed, so git history holds no copy.")
    for warning in results[0].warnings:
        warn(warning)


@click.command()
@click.argument("file", required=False)
@click.argument("referrers", nargs=-1, metavar="[--refs FILE...]")
@click.option("--refs", is_flag=True, help="The files after it mean FILE by the old id.")
@json_option
def renumber(file: str | None, referrers: tuple[str, ...], refs: bool, as_json: bool) -> None:
    """Repair every duplicate id, or give FILE a new one.

    Without FILE, the side that is not yet on the default branch moves, with its references.
    """
    if refs != bool(referrers):
        raise click.UsageError("give one FILE, then --refs and the files that refer to it")
    project = open_project()
    moves: list[Renumbered]
    if file is None:
        moves = project.renumber_duplicates()
    else:
        moves = [project.renumber(file, refs=referrers)]
    for finding in dict.fromkeys(finding for move in moves for finding in move.warnings):
        warn(finding.brief)
    if as_json:
        emit_json([move.to_json() for move in moves] if file is None else moves[0].to_json())
        return
    if not moves:
        say("No two files share an id.")
    for move in moves:
        say(f"{move.old_file_path} is now {move.file_path}")
        for path in move.updated:
            say(f"Updated {path}")
        for path in move.left:
            warn(
                f"{path} now means the file that kept the id. To mean this one, it needs {move.id}."
            )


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
