"""`engram verify`."""

from typing import Any

import click

from engram_py.cli.common import (
    json_option,
    pass_project,
)
from engram_py.cli.options import body_option, commit_option, field_options, private_option
from engram_py.cli.recorded import body_text, report_recorded
from engram_py.model.memory import OUTCOMES
from engram_py.project import Project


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
