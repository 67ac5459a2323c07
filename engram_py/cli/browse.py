"""The commands that list and show memories."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    pass_project,
    revision_option,
    say,
    styled,
    warn_at_end,
)
from engram_py.cli.entries import NONE_YET, headline, print_entries
from engram_py.cli.search import filter_options
from engram_py.model.entry import Entry
from engram_py.model.fields import label_of, stated_fields
from engram_py.model.ids import date_of
from engram_py.model.memory import advice_of
from engram_py.project import Project
from engram_py.recall.history import Event
from engram_py.text.lines import inert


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


@click.command()
@filter_options(10)
@pass_project
def recent(project: Project, as_json: bool, **filters: Any) -> None:
    """Show the newest memories, each with its opening."""
    print_newest(project, filters, as_json, snippets=True)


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


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="REF|PATH")
@json_option
@pass_project
def why(project: Project, words: tuple[str, ...], as_json: bool) -> None:
    """Tell a memory's lineage, or what is known about a file."""
    subject = " ".join(words)
    events = project.why(subject)
    warn_at_end(events.warnings)
    if as_json:
        emit_json([event.to_json() for event in events])
        return
    titles = {event.entry.id: event.entry.title for event in events}
    for event in events:
        memory = event.entry.memory
        replaced = [f'"{titles[i]}"' if i in titles else f"#{i}" for i in memory.supersedes]
        in_force = event.entry.status not in ("needs_review", "proposed", "rejected")
        print_event(event)
        for label, text in (
            ("Replaced" if in_force else "Would replace", ", ".join(replaced)),
            ("Rejected", event.rejected),
            *[(label_of(name), text) for name, text in advice_of(memory).items()],
            ("Retry when", " and ".join(memory.retry_when)),
            ("A retry is due", event.entry.retry_due),
        ):
            if text and memory.kind != "change":
                say(f"    {label}: {text}")
    if not events:
        say(f"Nothing is recorded about {subject}.")


@click.command()
@click.argument("ref")
@revision_option
@json_option
@pass_project
def show(project: Project, ref: str, revision: str | None, as_json: bool) -> None:
    """Show one memory. REF is an id, part of one, or part of a title."""
    entry = project.show(ref, revision=revision)
    warn_at_end(entry.warnings)
    changes = project.changes_to(entry.id, revision=revision, personal=entry.memory.personal)
    if as_json:
        emit_json(entry.details() | {"changes": [change.to_json() for change in changes]})
    else:
        _print(entry, [change.entry for change in changes])


def _print(entry: Entry, changes: Sequence[Entry]) -> None:
    if sys.stdout.isatty():
        from engram_py.cli import terminal

        terminal.page(list(_memory_lines(entry, terminal.markdown(entry.memory.body), changes)))
    else:
        click.echo("\n".join(_memory_lines(entry, [inert(entry.memory.body)], changes)))


def _memory_lines(entry: Entry, body: Iterable[str], changes: Sequence[Entry]) -> Iterator[str]:
    yield headline(entry)
    for name, text in stated_fields(entry.details()):
        if name != "topics":
            yield f"{styled(name.replace('_', ' ') + ':', dim=True)} {inert(text)}"
    yield from (inert(str(cited)) for cited in entry.citations)
    if entry.memory.body:
        yield from ("", *body)
    for change in changes:
        yield from ("", headline(change))
        if change.snippet:
            yield f"    {inert(change.snippet)}"
