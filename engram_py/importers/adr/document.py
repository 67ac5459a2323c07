"""A Markdown record taken apart. Code blocks and comments say nothing about it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from engram_py.model.fields import tidy_body
from engram_py.store.header import split_frontmatter

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Parsing every paragraph's inline markup would be most of an import's time.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
LONGEST_LINE = 1000

DATE_LABELS = ("date", "decision date", "decided", "created", "date created")
UPDATE_LABELS = ("last modified", "last updated", "updated", "modified")
SUPERSESSION_LABELS = ("supersedes", "replaces", "superseded by", "replaced by")
_LABELS = ("status", "tags", *DATE_LABELS, *UPDATE_LABELS, *SUPERSESSION_LABELS)
_METADATA_HEADINGS = ("metadata", "meta", "header", "document information")
_LABELLED = re.compile(r"[\W_]{0,8}([A-Za-z][A-Za-z _-]{1,24}?)[*_ ]{0,4}:(?:[*_]{1,2}(?!\w))?(.*)")
_DATE_WITHOUT_COLON = re.compile(r"^([*_]{0,2}date[*_]{0,2}) (?=\d)", re.IGNORECASE)
_SECTION = re.compile(
    "|".join((*_LABELS, *_METADATA_HEADINGS, "context(?: and problem(?: statement)?)?", "decision"))
)
_LINE_BREAK = re.compile(r"\n|<br\s*/?>")


class Document(NamedTuple):
    title: str
    body: str
    # The first value of each known label, as Markdown.
    fields: dict[str, str]
    # Lines that speak about the record itself: those above its first section or under Status.
    head: list[str]
    # The paragraphs and list items of its other sections.
    prose: list[str]


class _Block(NamedTuple):
    text: str
    lines: tuple[int, int] = (0, 0)
    # Zero for anything but a heading.
    level: int = 0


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


def parse_document(text: str) -> Document:
    header, body = split_frontmatter(text)
    values = header.values if header else {}
    head = [f"{key}: {_joined(value)}" for key, value in values.items() if _label(key) in _LABELS]
    blocks = list(_blocks(body))
    title = _joined(values.get("title"))
    if heading := _title_heading(blocks, stated=title):
        blocks.remove(heading)
        title = plain(heading.text)
        lines = body.split("\n")
        around = (lines[: heading.lines[0]], lines[heading.lines[1] :])
        body = "\n\n".join(tidy_body("\n".join(part)) for part in around)
    above, prose = _split_head(blocks)
    head += above
    fields: dict[str, str] = {}
    for written in head:
        line = _DATE_WITHOUT_COLON.sub(r"\1: ", written)
        if (found := _LABELLED.match(line)) and _label(found[1]) in _LABELS and found[2].strip():
            fields.setdefault(_label(found[1]), found[2].strip())
    return Document(title, tidy_body(body), fields, head, prose)


def _joined(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ", ".join(" ".join(item.split()) for item in items if isinstance(item, str))


def _label(text: str) -> str:
    return " ".join(re.findall("[a-z]+", text[:LONGEST_LINE].lower())).replace("perced", "persed")


def _blocks(body: str) -> Iterator[_Block]:
    tokens = _BLOCKS.parse(body)
    rows: list[list[str]] = []
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield from map(_Block, _table_lines(rows))
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(token.content)
        elif token.type == "inline" and opener.type == "heading_open" and opener.map:
            yield _Block(token.content, (opener.map[0], opener.map[1]), int(opener.tag[1]))
        elif token.type == "inline":
            yield _Block(token.content)


def _table_lines(rows: list[list[str]]) -> list[str]:
    """`label: value` lines, whether the labels run across the top or down the side."""
    if len(rows) == 2 and any(_label(cell) in _LABELS for cell in rows[0][1:]):
        pairs = list(zip(*rows, strict=False))
    else:
        pairs = [(row[0], row[1]) for row in rows if len(row) > 1]
    return [f"{_label(label)}: {value}" for label, value in pairs]


def _title_heading(blocks: list[_Block], stated: str) -> _Block | None:
    heading = next((block for block in blocks if block.level), None)
    if heading is None or _SECTION.fullmatch(_label(heading.text)):
        return None
    if stated:
        # With a title in the frontmatter, the first heading may be only a section.
        return heading if plain(heading.text).endswith(stated) else None
    levels = [block.level for block in blocks if block.level]
    outranks_the_rest = levels.count(heading.level) == 1 and heading.level == min(levels)
    return heading if heading.level == 1 or heading is blocks[0] or outranks_the_rest else None


def _split_head(blocks: list[_Block]) -> tuple[list[str], list[str]]:
    head, prose = [], []
    in_head, awaited, section_level = True, "", 0
    for block in blocks:
        if block.level:
            label, _, value = block.text.partition(":")
            label = _label(label)
            # A Status nested in a section is that of an option or a task, not of the record.
            nested = 0 < section_level < block.level and block.level > 2
            in_head = not nested and label in (*_LABELS, *_METADATA_HEADINGS)
            awaited = label if in_head and label in _LABELS and not plain(value) else ""
            if in_head and not awaited:
                head.append(block.text)
            if not in_head and not nested:
                section_level = block.level
        elif in_head:
            lines = [line[:LONGEST_LINE] for line in _LINE_BREAK.split(block.text)]
            if awaited and not _label(lines[0]).startswith(awaited):
                head.append(f"{awaited}: {lines[0]}")
            head += lines
            awaited = ""
        else:
            prose.append(block.text[:LONGEST_LINE])
    return head, prose
