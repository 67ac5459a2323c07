"""`engram list`."""

from typing import Any

import click

from engram_py.cli.common import pass_project, warn_at_end
from engram_py.cli.entries import NONE_YET, print_entries
from engram_py.cli.search import filter_options
from engram_py.project import Project


def print_newest(project: Project, filters: dict[str, Any], as_json: bool, snippets: bool) -> None:
    narrowed = any(
        filters[name] for name in filters.keys() - {"limit", "include_hidden", "revision"}
    )
    entries = project.list(**filters)
    warn_at_end(entries.warnings)
    print_entries(
        project,
        entries,
        as_json=as_json,
        snippets=snippets,
        empty="No memories match those filters." if narrowed else NONE_YET,
        revision=filters["revision"],
    )


@click.command("list")
@filter_options(None)
@pass_project
def list_(project: Project, as_json: bool, **filters: Any) -> None:
    """List memories, newest first, a line each."""
    print_newest(project, filters, as_json, snippets=False)
