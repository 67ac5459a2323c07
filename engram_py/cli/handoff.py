"""`engram handoff`."""

from typing import Any

import click

from engram_py.cli.common import (
    json_option,
    pass_project,
)
from engram_py.cli.options import body_option, commit_option, field_options, private_option
from engram_py.cli.recorded import body_text, report_recorded
from engram_py.project import Project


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
