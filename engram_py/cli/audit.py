"""audit."""

import click

from engram_py.cli.checking import print_report
from engram_py.cli.common import json_option, open_project


@click.command()
@json_option
def audit(as_json: bool) -> None:
    """Look for drift, duplicates and other decay. Exits 1 only on a secret."""
    print_report(open_project().audit(), as_json, "The store is healthy.")
