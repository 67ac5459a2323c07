"""Commands that add memories."""

from collections.abc import Callable
from typing import Any

import click

from engram_py.cli.common import (
    complain,
    emit_json,
    json_option,
    on_terminal,
    pass_project,
    read_stdin,
    say,
    warn,
)
from engram_py.cli.editor import edit_text
from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS
from engram_py.model.prose import TEMPLATES, template
from engram_py.project import Project
from engram_py.record.recorder import Recorded

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_FLAGS = {
    "topics": ("--topics", "--topic", "--tags"),
    "paths": ("--paths", "--path"),
    "triggers": ("--trigger", "--triggers"),
}
_METAVARS = {"list": "A,B", "ids": "REF,REF", "rules": "TYPE:VALUE", "date": "DATE"}


def field_options(*names: str) -> Decorator:
    """A flag for each field, described by the same table that the files are read with."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(names):
            field = FIELDS[name]
            choices = f": {', '.join(field.choices)}" if field.choices else ""
            many = field.shape in ("list", "ids", "rules")
            command = click.option(
                *_FLAGS.get(name, (f"--{name.replace('_', '-')}",)),
                name,
                multiple=many,
                callback=_flattened if many else None,
                metavar=_METAVARS.get(field.shape, "TEXT"),
                help=f"{field.meaning[0].upper()}{field.meaning[1:]}{choices}.",
            )(command)
        return command

    return decorate


def _flattened(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    from engram_py.model.fields import coerce

    shape_of = "triggers" if FIELDS[option.name or ""].shape == "rules" else "topics"
    return [item for value in values for item in coerce(shape_of, value)]


def text_or_stdin(text: str | None) -> str | None:
    return read_stdin() if text == "-" else text


def report(recorded: Recorded, as_json: bool) -> None:
    if as_json:
        emit_json(recorded.to_json())
        return
    say(recorded.file_path)
    for entry in recorded.similar:
        warn(f'similar to #{entry.id} "{entry.title}"; if it replaces that, use --supersedes.')
    for finding in recorded.disagreements:
        warn(finding.brief)


@click.command()
@click.argument("title")
@click.option("--kind", default="decision", metavar="KIND", help=f"{', '.join(TEMPLATES)}.")
@click.option("--body", help="Markdown; - reads standard input.")
@field_options(
    *("topics", "supersedes", "paths", "triggers", "instead", "retry_unless", "evidence"),
    *("confidence", "status", "expires", "depends_on", "conflicts_with", "outcome", "method"),
    *("next", "author", "agent"),
)
@json_option
@pass_project
def new(project: Project, title: str, body: str | None, as_json: bool, **fields: Any) -> None:
    """Record a memory, and print its file's path.

    Without --body, a terminal gets your $EDITOR, and a script gets the kind's template.
    """
    body = text_or_stdin(body)
    editing = body is None and on_terminal() and not as_json
    text = template(fields["kind"].lower()) if body is None else body
    if editing:
        project.check_draft(title, **fields)
    while True:
        text = edit_text(text) if editing else text
        try:
            report(project.new(title, body=text, **fields), as_json)
            return
        except EngramError as error:
            if not editing:
                raise
            complain(error.message, error.hint)
            click.confirm("Edit it again?", default=True, abort=True, err=True)
