"""`engram recent`."""

from typing import Any

import click

from engram_py.cli.common import pass_project
from engram_py.cli.list_ import print_newest
from engram_py.cli.search import filter_options
from engram_py.project import Project


@click.command()
@filter_options(10)
@pass_project
def recent(project: Project, as_json: bool, **filters: Any) -> None:
    """Show the newest memories, each with its opening."""
    print_newest(project, filters, as_json, snippets=True)
