"""guard."""

import click

from engram_py.cli.common import emit_json, finish, json_option, pass_project, say
from engram_py.project import Project


@click.command()
@click.argument("text", nargs=-1)
@click.option("--files", default="", metavar="A,B", help="The files that the action changes.")
@click.option("--exit-code", is_flag=True, help="Exit 0, 10, 15 or 20 by verdict.")
@json_option
@pass_project
def guard(
    project: Project, text: tuple[str, ...], files: str, exit_code: bool, as_json: bool
) -> None:
    """Check an action against memory before you take it."""
    judgement = project.guard(" ".join(text), files=[f for f in files.split(",") if f])
    if as_json:
        emit_json(judgement.to_json())
    else:
        say(f"{judgement.verdict.name}: {judgement.recommended_action}")
        for match in judgement.matches:
            say(f"- {match}\n  Matched because {match.reason}.")
    finish(judgement.verdict if exit_code else 0)
