"""Markdown as a flat list of headings, paragraphs and tables, without its code and comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Parsing every paragraph's inline markup would be most of an import's time.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
LONGEST_LINE = 1000
RULE = "---"


class Block(NamedTuple):
    text: str
    lines: tuple[int, int] = (0, 0)
    # Zero for anything but a heading.
    level: int = 0
    # Empty for anything but a table.
    rows: Sequence[list[str]] = ()


def plain(markdown: str) -> str:
    """The words that a reader sees, without those struck out."""
    words, struck = [], False
    for token in _INLINE.parseInline(markdown[:LONGEST_LINE])[0].children or ():
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif not struck and token.type in ("text", "text_special", "code_inline"):
            words.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            words.append(" ")
    return " ".join("".join(words).split())


def blocks_in(body: str) -> Iterator[Block]:
    tokens = _BLOCKS.parse(body)
    rows: list[list[str]] = []
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield Block("", rows=rows)
            rows = []
        elif token.type == "hr":
            yield Block(RULE)
        elif token.type == "inline" and rows:
            rows[-1].append(token.content)
        elif token.type == "inline" and opener.type == "heading_open" and opener.map:
            text = re.sub(r"\{#[\w-]+\}$|<!--.*?(?:-->|$)", "", token.content).strip()
            yield Block(text, (opener.map[0], opener.map[1]), int(opener.tag[1]))
        elif token.type == "inline":
            yield Block(token.content)
