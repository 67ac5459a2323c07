"""Commands that add memories."""

import json
from collections.abc import Sequence
from typing import Any

import click

from engram_py.cli.common import (
    aside,
    emit_json,
    json_option,
    on_terminal,
    pass_project,
    read_stdin,
    say,
    warn,
)
from engram_py.cli.editor import edit_until_saved
from engram_py.cli.options import body_option, commit_option, field_options, private_option
from engram_py.model.errors import EngramError
from engram_py.model.fields import draft_from
from engram_py.model.memory import OUTCOMES
from engram_py.model.prose import TEMPLATES, template
from engram_py.project import Project
from engram_py.record.recorder import Recorded, hints
from engram_py.record.succession import RECURRING


def _text(body: str | None) -> str | None:
    return read_stdin() if body == "-" else body


def _report(recorded: Recorded, as_json: bool) -> None:
    if as_json:
        emit_json(recorded.to_json())
    else:
        _print([recorded])


def _print(written: Sequence[Recorded]) -> None:
    for recorded in written:
        say(recorded.file_path)
        for entry in recorded.replaced if recorded.entry.kind not in RECURRING else ():
            aside("note", f'it replaces #{entry.id} "{entry.title}".')
        for entry in recorded.similar:
            kept = "Both are kept; `engram forget` drops one."
            warn(f'similar to #{entry.id} "{entry.title}". {kept}')
        for warning in recorded.warnings:
            warn(warning)
    for hint in hints(written):
        aside("hint", hint)


@click.command()
@click.argument("title")
@click.option(
    "--kind", "--type", "kind", default="decision", metavar="KIND", help=f"{', '.join(TEMPLATES)}."
)
@body_option
@field_options(
    *("topics", "supersedes", "paths", "triggers", "against", "fine", "instead"),
    *("retry_unless", "retry_when", "evidence", "pin"),
    *("confidence", "status", "expires", "depends_on", "conflicts_with", "outcome", "method"),
    *("next", "author", "agent"),
)
@private_option
@click.option("--personal", is_flag=True, help="Keep it for you alone, in every repository.")
@commit_option
@json_option
@pass_project
def new(
    project: Project, title: str, body: str | None, commit: bool, as_json: bool, **fields: Any
) -> None:
    """Record a memory, and print its file's path.

    Without --body, a terminal gets your $EDITOR, and a script gets the kind's template.
    """

    def save(text: str | None) -> Recorded:
        return project.new(title, body=text, commit=commit, **fields)

    blank = template(draft_from({"title": title, "kind": fields["kind"]}).kind)
    if body is None and on_terminal() and not as_json:
        project.check_draft(title, **fields)
        _report(edit_until_saved(blank + "\n", save), as_json)
    else:
        _report(save(blank if body is None else _text(body)), as_json)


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
    _report(project.verify(subject, body=_text(body), **fields), as_json)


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
    _report(project.handoff(next_action, body=_text(body), **fields), as_json)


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
    _print(captured.written)
    for duplicate in captured.duplicates:
        say(f'already recorded as #{duplicate.id} ({duplicate.status}): "{duplicate.title}"')
    if not items:
        say("The batch is empty.")
