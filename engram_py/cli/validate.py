"""`engram validate`."""

import click

from engram_py.cli.common import json_option, open_project
from engram_py.cli.reports import print_report


@click.command()
@json_option
def validate(as_json: bool) -> None:
    """Check the files' structure and their agreement. Exits 1 on an error."""
    print_report(open_project().validate(), as_json, "The store is valid.")
