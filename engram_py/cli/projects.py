"""`engram projects`."""

import click

from engram_py.cli.common import emit_json, json_option, say
from engram_py.project import Project


@click.command()
@click.option("--create", metavar="NAME", help="Make a named project.")
@json_option
def projects(create: str | None, as_json: bool) -> None:
    """List named stores, which `engram --project NAME` uses from anywhere."""
    if create:
        Project.named(create, create=True)
    found = [{"name": n, "path": Project.named(n).repository.root} for n in Project.names()]
    if as_json:
        emit_json(found)
        return
    for project in found:
        say(f"{project['name']}  {project['path']}")
    if not found:
        say("No named projects. Make one with `engram projects --create NAME`.")
