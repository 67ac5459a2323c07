"""Lists and Markdown for a person's terminal. rich is slow to import, so no pipe or hook gets here.

A memory's text reaches rich only as `Text` or as parsed Markdown, never as its markup.
"""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence

import click
from rich.cells import cell_len
from rich.console import Console
from rich.text import Span, Text

from engram_py.cli.common import styled
from engram_py.model.entry import Entry
from engram_py.model.quoting import headline_labels
from engram_py.text.lines import inert

_INDENT = "    "
_GAP = "  "
# Below this, a column of kinds would leave a title no room.
_NARROW = 60


def page(lines: Sequence[str]) -> None:
    """Through $PAGER, if they do not fit the screen."""
    if len(lines) < shutil.get_terminal_size().lines:
        click.echo("\n".join(lines))
    else:
        click.echo_via_pager("\n".join(lines))


def _console() -> Console:
    width, height = shutil.get_terminal_size()
    return Console(width=width, height=height, markup=False, emoji=False, highlight=False)


def rows(entries: Sequence[Entry], short_ids: Mapping[int, str]) -> Iterator[str]:
    """A line for each. Its topics give way first, and its labels take at most half the room."""
    width = shutil.get_terminal_size().columns
    ids = [short_ids.get(entry.id, str(entry.id)) for entry in entries]
    id_width = max(map(len, ids))
    kind_width = max(len(entry.kind) for entry in entries)
    for entry, short_id in zip(entries, ids, strict=True):
        kind, *labels = headline_labels(entry)
        name = short_id.rjust(id_width) + _GAP
        kind = kind.ljust(kind_width) + _GAP if width >= _NARROW else ""
        room = width - len(name) - len(kind)
        state = f"{_GAP}({', '.join(labels)})"
        state = _cut(state, max(room // 2, room - cell_len(entry.title)))
        title = _cut(entry.title, room - cell_len(state))
        topics = inert(f"{_GAP}[{', '.join(entry.topics)}]") if entry.topics else ""
        if cell_len(title + topics + state) > room:
            topics = ""
        lead = styled(name, fg="yellow") + styled(kind, dim=True)
        yield lead + styled(title, bold=True) + styled(topics + state, dim=True)


def _cut(line: str, width: int) -> str:
    text = Text(inert(line))
    text.truncate(max(width, 1), overflow="ellipsis")
    return text.plain


def wrapped(line: str, highlights: Sequence[tuple[int, int]] = ()) -> Iterator[str]:
    """Indented, with each (start, end) of `highlights` in colour."""
    console = _console()
    text = Text(inert(line), spans=[Span(start, end, "bold") for start, end in highlights])
    for part in text.wrap(console, max(console.width - len(_INDENT), 1), overflow="fold"):
        pieces = (
            styled(piece.text, fg="cyan", bold=True) if piece.style else piece.text
            for piece in part.render(console)
        )
        yield _INDENT + "".join(pieces)


def markdown(source: str) -> Iterator[str]:
    from markdown_it import MarkdownIt
    from rich.color import ColorSystem
    from rich.markdown import Markdown

    # A link shows its address. And rich would drop what looks like HTML, as List<String> does.
    document = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    document.parsed = parser.parse(inert(source))
    colours = None if os.environ.get("NO_COLOR") else ColorSystem.STANDARD
    for line in _console().render_lines(document, pad=False):
        # Again, since an entity such as &#x202e; has only now become a character.
        pieces = ((inert(text), style) for text, style, _ in line)
        yield "".join(
            style.render(text, color_system=colours) if style else text for text, style in pieces
        ).rstrip()
