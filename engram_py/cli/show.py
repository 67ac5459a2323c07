"""`engram show`."""

import sys
from collections.abc import Iterable, Iterator, Sequence

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    pass_project,
    revision_option,
    styled,
    warn_at_end,
)
from engram_py.cli.entries import headline
from engram_py.model.entry import Entry
from engram_py.model.fields import stated_fields
from engram_py.model.text import inert
from engram_py.project import Project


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
