"""`engram show`."""

import click

from engram_py.cli.common import emit_json, json_option, pass_project, warn_at_end
from engram_py.cli.entries import print_memory
from engram_py.cli.search import revision_option
from engram_py.project import Project


@click.command()
@click.argument("ref")
@revision_option
@json_option
@pass_project
def show(project: Project, ref: str, revision: str | None, as_json: bool) -> None:
    """Show one memory. REF is an id, part of one, or part of a title."""
    entry = project.show(ref, revision=revision)
    warn_at_end(entry.warnings)
    changes = project.changes_to(entry.id, revision=revision, personal=entry.memory.personal)
    if as_json:
        emit_json(entry.details() | {"changes": [change.to_json() for change in changes]})
    else:
        print_memory(entry, [change.entry for change in changes])
