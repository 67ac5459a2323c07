"""A long file of notes, cut into its sections and the entries of its logs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from engram_py.importers.free_text import first_line

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "lheading"])
# Labels that divide one decision, and so never begin another.
_PART = (
    "context|rationale|reason(?:s|ing)?|why|status|date|consequences|implications?|impact"
    "|implementation(?: details)?|details|alternatives(?: considered)?|options(?: considered)?"
    "|trade-?offs|problem|solution|outcome|pros|cons|super[sc]ede[sd](?: by)?"
)
STAMP = r"[*_\[]*\d{4}-\d\d-\d\d(?:[ T][\d:]+Z?)?[*_\]]*"
_BULLET = r"(?:[-*+]|\d+[.)]) +"
# What begins an entry, the surest sign first.
_DATED = rf"(?:{_BULLET})?{STAMP}"
_LABELLED = rf"(?i)(?:{_BULLET})?[*_]*decision[*_]*:"
_LISTED = rf"(?i){_BULLET}(?![ *_]*(?:{_PART}|decision)[*_]*:)"


class Section(NamedTuple):
    # Its own heading, or an entry's first line.
    name: str
    text: str
    # The headings above it, outermost first.
    above: tuple[str, ...] = ()
    is_entry: bool = False


def sections_of(text: str) -> list[Section]:
    """Return the sections that have words in them. Text above the first heading has no name."""
    found = (entry for section in _by_heading(text) for entry in _by_entry(section))
    return [section for section in found if _has_words(section.text)]


def with_ids(stem: str, sections: list[Section]) -> Iterator[tuple[str, Section]]:
    """Ids made from names, so that they outlast a change of text or of order."""
    seen: Counter[str] = Counter()
    for section in sections:
        slug = "-".join(re.findall(r"\w+", section.name.lower())[:14]) or "top"
        seen[slug] += 1
        yield f"{stem}#{slug}" + (f"-{seen[slug]}" if seen[slug] > 1 else ""), section


def _has_words(text: str) -> bool:
    return any(re.search(r"\w", row) for row in text.split("\n") if not row.startswith("#"))


def _by_heading(text: str) -> Iterator[Section]:
    rows, tokens = text.split("\n"), _BLOCKS.parse(text)
    trail: dict[int, str] = {}
    start, has_parts = 0, False

    def section(end: int) -> Section:
        *above, name = trail.values() or [""]
        body = "\n".join(rows[start:end])
        if _is_label("decision", name):
            return Section(first_line(body), body, tuple(above), is_entry=True)
        return Section(name, body, tuple(above), is_entry=has_parts)

    for token, inline in pairwise(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        level, name = int(token.tag[1]), inline.content
        open_level = max(trail, default=0)
        in_section = open_level > 1 and not _lists_decisions(trail[open_level])
        is_inside = in_section and level > open_level
        if (in_section and _is_label(_PART, name)) or (is_inside and _is_label("decision", name)):
            has_parts = True
        elif not (is_inside and (has_parts or level > 3)):
            yield section(token.map[0])
            trail = {n: heading for n, heading in trail.items() if n < level} | {level: name}
            start, has_parts = token.map[1], False
    yield section(len(rows))


def _by_entry(section: Section) -> list[Section]:
    if section.is_entry:
        return [section]
    rows = section.text.split("\n")
    fences = [token.map for token in _BLOCKS.parse(section.text) if token.type == "fence"]
    code = {number for fence in fences if fence for number in range(*fence)}
    signs = (_DATED, _LABELLED, _LISTED) if _lists_decisions(section.name) else (_DATED,)
    for sign in signs:
        if starts := [n for n, row in enumerate(rows) if n not in code and re.match(sign, row)]:
            break
    else:
        return [section]
    entries = [section._replace(text="\n".join(rows[: starts[0]]))]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        text = "\n".join(rows[start:end])
        entries.append(Section(first_line(text), text, (*section.above, section.name), True))
    return entries


def _is_label(labels: str, heading: str) -> bool:
    return bool(re.fullmatch(rf"(?i)\W*(?:{labels})(?: \(.*\))?\W*", heading))


def _lists_decisions(heading: str) -> bool:
    return bool(re.search(r"(?i)\bdecision(?:s| log)\b", heading))
