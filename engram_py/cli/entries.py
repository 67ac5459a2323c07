"""Memories as a person reads them on a terminal."""

from collections.abc import Sequence

import click

from engram_py.cli.common import emit_json, say, styled
from engram_py.model.entry import Entry
from engram_py.model.fields import stated_fields
from engram_py.model.quoting import headline_labels
from engram_py.model.text import inert

NONE_YET = "No memories here. Record one with `engram new TITLE`."


def headline(entry: Entry) -> str:
    labels = headline_labels(entry)
    topics = f"  [{', '.join(entry.topics)}]" if entry.topics else ""
    return f"{styled(f'#{entry.id}', fg='yellow')}  {styled(entry.title, bold=True)}" + styled(
        f"{topics}  ({', '.join(labels)})", dim=True
    )


def print_entries(
    entries: Sequence[Entry], *, as_json: bool, snippets: bool, empty: str, explain: bool = False
) -> None:
    if as_json:
        emit_json(
            [e.as_result() | ({"explain": dict(e.explanation)} if explain else {}) for e in entries]
        )
        return
    for entry in entries:
        click.echo(headline(entry))
        if snippets and entry.snippet:
            click.echo(f"    {_highlighted(entry)}")
        if snippets and entry.retry_due:
            say(f"    {entry.retry_notice}")
        if explain:
            parts = ", ".join(f"{name} {part:g}" for name, part in entry.explanation)
            say(f"    score {entry.score:g}: {parts}")
    if not entries:
        say(empty)


def print_memory(entry: Entry, changes: Sequence[Entry]) -> None:
    click.echo(headline(entry))
    for name, text in stated_fields(entry.details()):
        if name != "topics":
            click.echo(f"{styled(name.replace('_', ' ') + ':', dim=True)} {inert(text)}")
    for cited in entry.citations:
        say(str(cited))
    if entry.memory.body:
        say(f"\n{entry.memory.body}")
    for change in changes:
        click.echo(f"\n{headline(change)}")
        if change.snippet:
            say(f"    {change.snippet}")


def _highlighted(entry: Entry) -> str:
    text, position, pieces = entry.snippet, 0, []
    for start, end in entry.highlights:
        pieces += [inert(text[position:start]), styled(text[start:end], fg="cyan", bold=True)]
        position = end
    return "".join(pieces) + inert(text[position:])
