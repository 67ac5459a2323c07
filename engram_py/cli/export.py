"""`engram export`."""

import json

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    pass_project,
    warn_at_end,
)
from engram_py.project import Project


@click.command()
@json_option
@pass_project
def export(project: Project, as_json: bool) -> None:
    """Print every shared memory as JSON Lines, which `import` reads back.

    With --json, as one array.
    """
    records = project.export()
    warn_at_end(records.warnings)
    if as_json:
        emit_json(records)
        return
    for record in records:
        click.echo(json.dumps(record))
