"""`engram guard`."""

from collections.abc import Iterator
from typing import Any

import click

from engram_py.cli.common import (
    emit_json,
    finish,
    json_option,
    pass_project,
    read_stdin,
    say,
    warn,
    warn_at_end,
)
from engram_py.guard.judgement import Judgement
from engram_py.model.entry import answer_to
from engram_py.model.quoting import cite
from engram_py.project import Project
from engram_py.usage.log import Usage


@click.command()
@click.argument("text", nargs=-1)
@click.option("--command", help="A shell command. It is read, and never run.")
@click.option("--edit", metavar="NEW_TEXT", help="The lines added to --files; - reads stdin.")
@click.option("--removed", default="", metavar="OLD_TEXT", help="The lines taken out of --files.")
@click.option("--files", multiple=True, metavar="A,B", help="The files that it changes.")
@click.option("--confidence", type=int, metavar="N", help="Your confidence, to adjust for risk.")
@click.option("--exit-code", is_flag=True, help="Exit 0, 10, 15 or 20, by verdict.")
@json_option
@pass_project
def guard(project: Project, exit_code: bool, as_json: bool, **given: Any) -> None:
    """Check an action against memory before you take it.

    The verdict is PROCEED, READ_FIRST, PAUSE or ASK_HUMAN.
    """
    files = [name.strip() for names in given["files"] for name in names.split(",") if name.strip()]
    described = given["text"] or files or given["removed"]
    if not described and given["command"] is None and given["edit"] is None:
        raise click.UsageError("describe the action, or give --command, --edit or --files")
    judgement = project.guard(
        " ".join(given["text"]),
        command=given["command"] or "",
        edit=read_stdin() if given["edit"] == "-" else given["edit"],
        removed=given["removed"],
        files=files,
        confidence=given["confidence"],
    )
    warn_at_end(judgement.faults)
    text = "\n".join(_lines(judgement))
    usage = Usage()
    usage.count_advice(judgement)
    usage.count_tokens(text)
    project.log_usage(usage)
    if as_json:
        emit_json(judgement.to_json())
    else:
        for line in _lines(judgement):
            say(line)
    printed_at_end = {finding.brief for finding in (*project.lapses(), *judgement.faults)}
    for warning in dict.fromkeys(judgement.warnings):
        if warning not in printed_at_end:
            warn(warning)
    finish(judgement.verdict if exit_code else 0)


def _lines(judgement: Judgement) -> Iterator[str]:
    yield f"{judgement.verdict.name}: {judgement.recommended_action}"
    for match in judgement.matches:
        yield f"- {match}"
        yield f"  Why: {match.reason}. Basis: {match.basis}."
    for risk in judgement.risks:
        if risk != judgement.leading_risk:
            yield f"Risk ({risk.category}): {risk.message}."
    for entry in judgement.notes:
        yield f"Note: {entry.title} {cite(entry, [entry.kind, *entry.labels])}"
    for match in judgement.history:
        entry = match.entry
        answer = answer_to(entry.memory, entry.standing)
        yield f"History: {entry.title} {cite(entry, entry.labels)} {answer}".rstrip()
    if confidence := judgement.confidence:
        steps = "".join(f" {points:+d} {name}" for name, points in confidence.adjustments.items())
        working = f" ({confidence.stated}{steps})" if steps else ""
        yield (
            f"Confidence {confidence.effective}%{working}, {confidence.band}: "
            f"{confidence.behaviour}"
        )
