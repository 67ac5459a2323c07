"""`engram diff`."""

import re
from collections.abc import Callable, Iterator

import click

from engram_py.cli.common import emit_json, json_option, open_project, say_lines
from engram_py.review.diff import Diff, Noted
from engram_py.text.lines import clip

_HEADINGS = {
    "added": "Added",
    "changed": "Changed",
    "removed": "Removed",
    "touched": "Touched by the code",
}
# A pull request comment has room for about 65,000 characters.
_MOST_IN_A_COMMENT = 25
_NOTHING = "No memory changes, and none is touched."


@click.command()
@click.argument("revisions", default="", metavar="[BASE[...HEAD]]")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    help="markdown suits a pull request comment.",
)
@json_option
def diff(revisions: str, layout: str, as_json: bool) -> None:
    """Show what a branch does to memory, and what merging it would bring.

    BASE is the default branch unless given, and HEAD the working tree.
    """
    found = open_project().diff(*_ends(revisions))
    if as_json or layout == "json":
        emit_json(found.to_json())
    elif layout == "markdown":
        blocks = _blocks(found, "**{}**\n", _escaped, _MOST_IN_A_COMMENT)
        say_lines("\n\n".join(["### Memory", *blocks]))
    else:
        say_lines("\n\n".join(_blocks(found, "{}", str, None)))


def _ends(revisions: str) -> tuple[str | None, str | None]:
    """The base and the head. As in git, `BASE...` ends at HEAD."""
    base, *head = re.split(r"\.{2,3}", revisions, maxsplit=1)
    if not head:
        return base or None, None
    return base or None, head[0] or "HEAD"


def _blocks(
    found: Diff, heading: str, quote: Callable[[str], str], most: int | None
) -> Iterator[str]:
    sections = {"Conflicts after the merge": [clip(c.brief, 900) for c in found.conflicts]}
    sections |= {title: list(map(_line, getattr(found, name))) for name, title in _HEADINGS.items()}
    for title, lines in sections.items():
        shown = [f"- {quote(line)}" for line in lines[:most]]
        if len(lines) > len(shown):
            shown.append(f"- and {len(lines) - len(shown)} more")
        if lines:
            yield "\n".join([heading.format(title), *shown])
    if not any(sections.values()):
        yield _NOTHING


def _line(noted: Noted) -> str:
    entry = noted.entry
    states = entry.labels
    if noted.change in ("status", "superseded"):
        states = [f"{noted.was} -> {entry.standing.status}"]
    labels = ", ".join([f"#{entry.id}", entry.kind, *states])
    reason = f": {noted.reason}" if noted.reason else ""
    nearest = ", ".join(f'"{clip(near.title, 80)}" (#{near.id})' for near in noted.nearest)
    line = clip(f"{clip(entry.title, 120)} ({labels}){reason}", 420)
    return f"{line} Nearest: {nearest}." if nearest else line


def _escaped(text: str) -> str:
    """A stranger's words must not become markup, a link, a mention or a reference."""
    escaped = re.sub(
        r"([\\`*_{}\[\]<>&|~!$+=-]|(?<=^)\d+[.)])", lambda m: f"{m[0][:-1]}\\{m[0][-1]}", text
    )
    return re.sub(r"([@#]|:(?=//)|(?<=www)\.)", "\\1\u200b", escaped)
