"""`engram review`."""

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, warn_at_end
from engram_py.cli.entries import headline
from engram_py.model.prose import gist
from engram_py.model.remedy import shell_line
from engram_py.project import Project
from engram_py.text.lines import counted


@click.command()
@click.option("--accept", is_flag=True, help="Mark all this as reviewed, in this clone.")
@json_option
@pass_project
def review(project: Project, accept: bool, as_json: bool) -> None:
    """Show what appeared, changed or was edited since the last review."""
    found = project.review(accept=accept)
    warn_at_end(found.warnings)
    if as_json:
        emit_json(found.to_json())
        return
    for entry in found.added:
        click.echo(f"new      {headline(entry)}")
        if reason := gist(entry.memory.body, 160):
            say(f"         {reason}")
    for change in found.changed:
        click.echo(f"changed  {headline(change.entry)}")
        say(f"         {change.was} -> {change.entry.status}. {change.reason}".rstrip())
    for entry in found.edited:
        click.echo(f"edited   {headline(entry)}")
        log = shell_line("git", "log", "-p", "-1", "--", entry.file_path)
        say(f"         See what changed: {log}, or git diff.")
    for gone in found.removed:
        say(f"removed  #{gone.id}  {gone.title}")
    if accept:
        say(f"Accepted {counted(found.total, 'change')}.")
    else:
        say("Accept these with `engram review --accept`." if found.total else "Nothing to review.")
