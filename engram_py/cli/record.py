"""`capture`, `verify` and `handoff`."""

import json
from typing import Any

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    on_terminal,
    pass_project,
    read_stdin,
    say,
)
from engram_py.cli.options import body_option, commit_option, field_options, private_option
from engram_py.cli.recorded import body_text, print_recorded, report_recorded
from engram_py.model.errors import EngramError
from engram_py.model.memory import OUTCOMES
from engram_py.project import Project


@click.command()
@commit_option
@json_option
@pass_project
def capture(project: Project, commit: bool, as_json: bool) -> None:
    """Record a batch: a JSON array of memories on standard input.

    Each object has a title, a body and any field of `engram schema`. Exact duplicates are
    dropped. If one object is invalid, nothing is written.
    """
    hint = """Pipe it in: echo '[{"title": "...", "body": "..."}]' | engram capture"""
    if on_terminal():
        raise EngramError("capture reads JSON from standard input", hint=hint)
    try:
        items = json.loads(read_stdin())
    except (ValueError, RecursionError) as error:
        raise EngramError(f"standard input is not JSON: {error}", hint=hint) from None
    captured = project.capture(items, commit=commit)
    if as_json:
        emit_json(captured.to_json())
        return
    print_recorded(captured.written)
    for duplicate in captured.duplicates:
        say(f'already recorded as #{duplicate.id} ({duplicate.status}): "{duplicate.title}"')
    if not items:
        say("The batch is empty.")


@click.command()
@click.argument("subject")
@click.option("--outcome", required=True, metavar="TEXT", help=f"{', '.join(OUTCOMES)}.")
@body_option
@field_options(
    "method",
    "evidence",
    "topics",
    "paths",
    "confidence",
    "expires",
    "supersedes",
    "author",
    "agent",
)
@private_option
@commit_option
@json_option
@pass_project
def verify(project: Project, subject: str, body: str | None, as_json: bool, **fields: Any) -> None:
    """Record what a check found. It replaces earlier checks of SUBJECT."""
    report_recorded(project.verify(subject, body=body_text(body), **fields), as_json)


@click.command()
@click.option("--next", "next_action", required=True, help="What to do first.")
@click.option("--focus", default="", help="What the work is about.")
@click.option(
    "--action",
    "actions",
    multiple=True,
    metavar="TEXT[=N]",
    help="Something done, with your confidence as a percentage or a band. Repeatable.",
)
@body_option
@field_options("depends_on", "paths", "topics", "author", "agent")
@private_option
@commit_option
@json_option
@pass_project
def handoff(
    project: Project, next_action: str, body: str | None, as_json: bool, **fields: Any
) -> None:
    """Leave the next action, with the commits and changes since the last handoff."""
    report_recorded(project.handoff(next_action, body=body_text(body), **fields), as_json)
