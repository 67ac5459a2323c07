"""why and log."""

import sys
from itertools import groupby

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, styled
from engram_py.cli.entries import NONE_YET, headline, print_entries
from engram_py.model.ids import date_of
from engram_py.project import Project
from engram_py.recall.history import Event


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="REF|PATH")
@json_option
@pass_project
def why(project: Project, words: tuple[str, ...], as_json: bool) -> None:
    """Tell a memory's lineage, or what is known about a file."""
    subject = " ".join(words)
    events = project.why(subject)
    if as_json:
        emit_json([event.to_json() for event in events])
        return
    titles = {event.entry.id: event.entry.title for event in events}
    for event in events:
        memory = event.entry.memory
        replaced = [f'"{titles[i]}"' if i in titles else f"#{i}" for i in memory.supersedes]
        in_force = event.entry.status not in ("needs_review", "proposed", "rejected")
        _print_event(event)
        for label, text in (
            ("Replaced" if in_force else "Would replace", ", ".join(replaced)),
            ("Rejected", event.rejected),
            ("Instead", memory.instead),
            ("Do not retry unless", memory.retry_unless),
            ("Retry when", " and ".join(memory.retry_when)),
            ("A retry is due", event.entry.retry_due),
        ):
            if text and memory.kind != "change":
                say(f"    {label}: {text}")
    if not events:
        say(f"Nothing is recorded about {subject}.")


@click.command()
@click.option("--recap", is_flag=True, help="Group by day, a line each.")
@click.option("--limit", "-n", type=click.IntRange(0, 10**9), metavar="N", help="At most N.")
@json_option
@pass_project
def log(project: Project, recap: bool, limit: int | None, as_json: bool) -> None:
    """Show the timeline of memories and changes, newest first."""
    events = project.log(limit=limit)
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
            _print_event(event)


def _print_event(event: Event) -> None:
    click.echo(headline(event.entry))
    if event.reason:
        say(f"    {event.reason}")
