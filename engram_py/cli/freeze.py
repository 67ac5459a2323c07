"""`engram freeze`."""

from typing import Any

import click

from engram_py.cli.changes import report_changes
from engram_py.cli.common import json_option, open_project
from engram_py.cli.options import commit_option


@click.command()
@click.argument("ref")
@click.option("--reason", default="", help="Why it is locked.")
@commit_option
@json_option
def freeze(ref: str, as_json: bool, **options: Any) -> None:
    """Lock a memory, so that only a person can replace it."""
    report_changes([open_project().freeze(ref, **options)], [ref], as_json)
