"""A Markdown record taken apart. Code blocks and comments say nothing about it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engram_py.importers.adr.blocks import LONGEST_LINE, RULE, Block, blocks_in, plain
from engram_py.importers.adr.labels import FIELDS, field_in, label_of, one_field_each
from engram_py.importers.vocabulary import composed
from engram_py.model.fields import tidy_body

_LINE_BREAK = re.compile(r"\n|<br\s*/?>")
# A title that is struck out whole, apart from its number and a remark after it.
_STRUCK_OUT = re.compile(r"(?:[^~]{0,12}\d\W{1,4})?~~[^~]+~~\s*(?:[(—–-].*)?")
_ONLY_AN_ID = re.compile(r"[A-Za-z]{0,4}[ #_-]{0,2}\d+")


class Document(NamedTuple):
    title: str
    body: str
    # The first value of each of labels.FIELDS, as Markdown.
    fields: dict[str, str]
    # Lines that speak about the record itself: those above its first section or under Status.
    head: list[str]
    # The paragraphs and list items of its other sections. A subsection is about something else.
    prose: list[str]
    # Those of its changelog.
    history: list[str]


def parse_document(body: str, header: Mapping[str, object]) -> Document:
    """`header` is what the frontmatter, or a file beside the record, says of it."""
    head = [f"{key}: {_joined(value)}" for key, value in header.items() if label_of(key) in FIELDS]
    blocks = list(blocks_in(body))
    first_heading = next((n for n, block in enumerate(blocks) if block.level), len(blocks))
    # A PEP names itself in a field above its first heading.
    opening = _fields(_sections(blocks[:first_heading])[0])
    title = _fields(head).get("title") or plain(opening.get("title", ""))
    if heading := _title_heading(blocks, stated=title):
        blocks.remove(heading)
        if (written := plain(heading.text)).endswith(title):
            title = written
            lines = body.split("\n")
            around = (lines[: heading.lines[0]], lines[heading.lines[1] :])
            body = "\n\n".join(tidy_body("\n".join(part)) for part in around)
    above, prose, history = _sections(blocks)
    fields = _fields(head + above)
    if "title" in fields and (not title or _ONLY_AN_ID.fullmatch(title)):
        title = plain(fields["title"])
    if heading and _STRUCK_OUT.fullmatch(heading.text):
        title = plain(heading.text.replace("~~", ""))
        fields.setdefault("status", "deprecated")
    return Document(title, tidy_body(body), fields, head + above, prose, history)


def _fields(lines: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for label, value in map(field_in, lines):
        if label in FIELDS and value:
            fields.setdefault(label, value)
    return fields


def _joined(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ", ".join(" ".join(item.split()) for item in items if isinstance(item, str))


def _title_heading(blocks: list[Block], stated: str) -> Block | None:
    heading = next((block for block in blocks if block.level), None)
    if heading is None or label_of(heading.text) or field_in(heading.text)[0] == "status":
        return None
    levels = [block.level for block in blocks if block.level]
    outranks_the_rest = levels.count(heading.level) == 1 and heading.level == min(levels)
    if heading.level == 1 or outranks_the_rest:
        return heading
    if stated:
        # With a title in the frontmatter, the first heading may be only a section.
        return heading if plain(heading.text).endswith(stated) else None
    return heading if heading is blocks[0] else None


def _sections(blocks: list[Block]) -> tuple[list[str], list[str], list[str]]:
    """The head, the prose and the history."""
    head: list[str] = []
    prose: list[str] = []
    history: list[str] = []
    current, awaited, section_level = head, "", 0
    for block in _with_footer(blocks):
        if block.level:
            name, _, value = block.text.replace("：", ":").partition(":")
            label = label_of(name)
            # A Status nested in a section is that of an option or a task, not of the record.
            nested = 0 < section_level < block.level and block.level > 2
            # "State" heads many a section about something else.
            in_head = not nested and label in (*FIELDS, "metadata") and label != "stage"
            awaited = label if in_head and label in FIELDS and not plain(value) else ""
            if in_head and not awaited:
                head.append(block.text)
            if not in_head and not nested:
                section_level = block.level
            if in_head:
                current = head
            elif label == "changelog":
                current = history
            else:
                current = [] if nested else prose
        elif current is head:
            for line in _lines(block):
                label, value = field_in(line)
                if awaited and label != awaited:
                    head.append(f"{awaited}: {line}")
                head.append(line)
                # The value of a bare "**Status:**" is on the next line.
                label = label or label_of(line)
                awaited = label if label in ("status", "date") and not value else ""
                if awaited:
                    head.pop()
        elif block.rows:
            current += [" | ".join(row)[:LONGEST_LINE] for row in block.rows]
        else:
            current.append(composed(block.text[:LONGEST_LINE]))
    return head, prose, history


def _with_footer(blocks: list[Block]) -> Iterator[Block]:
    """The blocks without rules. Fields under a closing rule get a heading, as metadata."""
    last = max((n for n, b in enumerate(blocks) if b.level or b.text == RULE), default=-1)
    for index, block in enumerate(blocks):
        if block.text != RULE:
            yield block
        elif index == last and _fields([line for b in blocks[last:] for line in _lines(b)]):
            yield Block("Metadata", level=1)


def _lines(block: Block) -> list[str]:
    lines = _table_lines(block.rows) if block.rows else _LINE_BREAK.split(block.text)
    return [part for line in lines for part in one_field_each(composed(line[:LONGEST_LINE]))]


def _table_lines(rows: Sequence[list[str]]) -> list[str]:
    """`label: value` lines, whether the labels run across the top or down the side."""
    if len(rows) == 2 and any(label_of(cell) in FIELDS for cell in rows[0][1:]):
        pairs = list(zip(*rows, strict=False))
    else:
        pairs = [(row[0], row[1]) for row in rows if len(row) > 1]
    return [f"{plain(label).strip(' :：')}: {value}" for label, value in pairs]
