"""`engram trust`."""

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say
from engram_py.project import Project


@click.command()
@click.option("--revoke", is_flag=True, help="Take the agreement back.")
@json_option
@pass_project
def trust(project: Project, revoke: bool, as_json: bool) -> None:
    """Agree, in this clone, to the embedder that is configured now."""
    trusted = project.trust(revoke=revoke)
    if as_json:
        emit_json({"trusted": trusted and trusted._asdict()})
    else:
        say(f"engram may now {trusted}." if trusted else "No embedder is trusted.")
