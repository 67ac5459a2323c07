"""`engram capture`."""

import json

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    on_terminal,
    pass_project,
    read_stdin,
    say,
)
from engram_py.cli.options import commit_option
from engram_py.cli.recorded import print_recorded
from engram_py.model.errors import EngramError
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
