"""Lists of memories as a person reads them: plain on a pipe, and fitted on a terminal."""

import sys
from collections.abc import Iterator, Mapping, Sequence

import click

from engram_py.cli.common import emit_json, say, styled
from engram_py.model.entry import Entry
from engram_py.model.quoting import headline_labels
from engram_py.project import Project

NONE_YET = "No memories here. Record one with `engram new TITLE`."


def headline(entry: Entry) -> str:
    labels = headline_labels(entry)
    topics = f"  [{', '.join(entry.topics)}]" if entry.topics else ""
    name = styled(f"#{entry.id}", fg="yellow")
    title = styled(entry.title, bold=True)
    details = styled(f"{topics}  ({', '.join(labels)})", dim=True)
    return f"{name}  {title}{details}"


def print_entries(
    project: Project,
    entries: Sequence[Entry],
    *,
    as_json: bool,
    snippets: bool,
    empty: str,
    explain: bool = False,
    revision: str | None = None,
) -> None:
    if as_json:
        emit_json([_as_json(entry, explain) for entry in entries])
    elif not entries:
        say(empty)
    elif sys.stdout.isatty():
        _page_entries(entries, project.short_ids(revision=revision), snippets, explain)
    else:
        for entry in entries:
            click.echo(headline(entry))
            for text, _ in _beneath(entry, snippets, explain):
                say(f"    {text}")


def _as_json(entry: Entry, explain: bool) -> dict[str, object]:
    result = entry.as_result()
    if explain:
        result["explain"] = dict(entry.explanation)
    return result


def _beneath(
    entry: Entry, snippets: bool, explain: bool
) -> Iterator[tuple[str, Sequence[tuple[int, int]]]]:
    """The lines under a headline, each with what to highlight in it."""
    if snippets and entry.snippet:
        yield entry.snippet, entry.highlights
    if snippets and entry.retry_due:
        yield entry.retry_notice, ()
    if explain:
        parts = ", ".join(f"{name} {part:g}" for name, part in entry.explanation)
        yield f"score {entry.score:g}: {parts}", ()


def _page_entries(
    entries: Sequence[Entry], short_ids: Mapping[int, str], snippets: bool, explain: bool
) -> None:
    from engram_py.cli import terminal

    lines = []
    for entry, row in zip(entries, terminal.rows(entries, short_ids), strict=True):
        lines.append(row)
        for text, highlights in _beneath(entry, snippets, explain):
            lines += terminal.wrapped(text, highlights)
    terminal.page(lines)
