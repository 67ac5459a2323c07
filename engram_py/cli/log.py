"""`engram log`."""

import sys
from itertools import groupby

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, styled, warn_at_end
from engram_py.cli.entries import NONE_YET, headline, print_entries
from engram_py.model.ids import date_of
from engram_py.project import Project
from engram_py.recall.history import Event


@click.command()
@click.option("--recap", is_flag=True, help="Group by day, a line each.")
@click.option("--limit", "-n", type=click.IntRange(0, 10**9), metavar="N", help="At most N.")
@json_option
@pass_project
def log(project: Project, recap: bool, limit: int | None, as_json: bool) -> None:
    """Show the timeline of memories and changes, newest first."""
    events = project.log(limit=limit)
    warn_at_end(events.warnings)
    if as_json:
        emit_json([event.to_json() for event in events])
    elif not events:
        say(NONE_YET)
    elif recap:
        for day, same_day in groupby(events, lambda event: date_of(event.entry.id)):
            click.echo(styled(str(day or "Undated"), bold=True))
            for entry in (event.entry for event in same_day):
                say(f"  {entry.kind:<12} {entry.title} (#{entry.id})")
    elif sys.stdout.isatty():
        entries = [event.entry._replace(passage=event.reason) for event in events]
        print_entries(project, entries, as_json=False, snippets=True, empty=NONE_YET)
    else:
        for event in events:
            print_event(event)


def print_event(event: Event) -> None:
    click.echo(headline(event.entry))
    if event.reason:
        say(f"    {event.reason}")
