"""`engram export`."""

import json

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    pass_project,
)
from engram_py.project import Project


@click.command()
@json_option
@pass_project
def export(project: Project, as_json: bool) -> None:
    """Print every shared memory as JSON Lines, which `import` reads back.

    With --json, as one array.
    """
    if as_json:
        emit_json(project.export())
        return
    for record in project.export():
        click.echo(json.dumps(record))
