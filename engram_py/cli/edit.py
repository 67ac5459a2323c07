"""`engram edit`."""

import os
from typing import Any

import click

from engram_py.cli.common import emit_json, json_option, on_terminal, open_project, say, warn
from engram_py.cli.editor import edit_until_saved
from engram_py.cli.options import (
    field_options,
    unfreeze_option,
)
from engram_py.model.errors import EngramError
from engram_py.model.fields import EDITABLE_FIELDS
from engram_py.record.editing import with_fields


@click.command()
@click.argument("ref")
@field_options(*EDITABLE_FIELDS, can_unset=True)
@click.option("--drop", multiple=True, metavar="RULE", help="A rule or a retry condition to drop.")
@unfreeze_option
@json_option
def edit(ref: str, unfreeze: bool, as_json: bool, drop: tuple[str, ...], **fields: Any) -> None:
    """Edit a memory's file in $EDITOR; it is saved only if it is valid.

    This is for wording. For a change of mind, use `new --supersedes` or `mark`.

    Without an editor: --trigger, --against, --fine and --retry-when add to its rules, --drop takes
    one out, and --paths replaces its paths. To quiet a wrong guess of guard's, add the action
    with --fine.
    """
    project = open_project()
    opened = project.open_for_edit(ref, unfreeze=unfreeze)
    path = opened.entry.file_path
    given = {name: value for name, value in fields.items() if value not in (None, [])}

    def save(text: str) -> list[str] | None:
        return None if text == opened.text else project.save_edit(opened, text)

    if given or drop:
        warnings = save(with_fields(project.repository, project.start, opened, given, drop))
    elif on_terminal() or os.environ.get("VISUAL") or os.environ.get("EDITOR"):
        warnings = edit_until_saved(opened.text, save)
    else:
        hint = f"Edit {path} directly, then run `engram validate`."
        raise EngramError("there is no terminal for an editor", hint=hint)
    if as_json:
        outcome = {"changed": warnings is not None, "warnings": warnings or []}
        emit_json({"id": opened.entry.id, "file_path": path, **outcome})
    else:
        say(f"{'Unchanged' if warnings is None else 'Saved'}: {path}")
    for warning in warnings or ():
        warn(warning)
