"""A file of many decisions, one under each heading or in each table row or list item."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from engram_py.importers.adr.blocks import Block, blocks_in, plain
from engram_py.importers.adr.document import Document, parse_document
from engram_py.importers.adr.labels import field_in, label_of
from engram_py.importers.adr.names import Name
from engram_py.importers.adr.statuses import bare_status, marked_status, status_from
from engram_py.importers.dates import find_date
from engram_py.importers.vocabulary import means, mentions, pattern
from engram_py.text.lines import clip

# What starts an entry's heading: "ADR-7", "D-12:", "[3]" or "4.".
_ID = re.compile(
    r"[\W_]{0,3}(?P<id>(?P<prefix>(?i:m?adr|decision)[ #_-]{0,2}|[A-ZА-Я]{1,6}(?:-[A-Z]{1,6})?-?)?"
    r"(?P<number>\d{1,6})[a-z]?)(?![.-]?\d)(?:\]?\s*[.:：)\]—–·|-]|(?(prefix)(?:\s|$)|$))\s*"
)
# An item of a list, and the indented lines under it.
_ITEM = re.compile(r"^[-*] +(.+)((?:\n+[ \t]+.*)*)", re.MULTILINE)
_LONGEST_TITLE = 120
_SEPARATORS = " :：—–-·|,"
# "Option 2" heads a part of a decision.
_OPTION = re.compile(rf"{pattern('option')} ?(?:\d+|[a-z])(?!\w)", re.IGNORECASE)


class Entry(NamedTuple):
    name: Name
    document: Document
    # Whether its id has letters, as ADR-7 does. A bare 7 may only number a section.
    has_id: bool = False
    is_row: bool = False

    @property
    def is_surely_a_decision(self) -> bool:
        return self.has_id or self.has_status

    @property
    def has_status(self) -> bool:
        return status_from(plain(self.document.fields.get("status", ""))) is not None

    @property
    def may_be_a_decision(self) -> bool:
        document = self.document
        says_so = any(field_in(line)[0] == "decision" for line in document.head)
        has_sections = any(label_of(b.text) == "decision" for b in blocks_in(document.body))
        is_dated = "date" in document.fields
        return self.name.number is not None or is_dated or says_so or has_sections


def is_named_as_log(name: Name, document: Document) -> bool:
    if name.is_numbered:
        return means(name.slug.strip("-_ "), "log")
    return mentions(f"{name.slug} {document.title}", "log") or means(name.slug, "number")


def entries_in(body: str, name: Name, whole: Document) -> list[Entry]:
    """The decisions of a log; none if the file is one record."""
    named_as_log = is_named_as_log(name, whole)
    if not named_as_log and name.is_numbered:
        return []
    blocks = list(blocks_in(body))
    by_level = [list(_sections(body, blocks, level, name)) for level in range(1, 5)]
    entries = _chosen(by_level, named_as_log)
    has_status = "status" in whole.fields
    if has_status and not named_as_log and not any(entry.has_id for entry in entries):
        return []
    has_decision = any(block.level and label_of(block.text) == "decision" for block in blocks)
    if not entries and not (has_decision and (has_status or not named_as_log)):
        entries = list(_rows(blocks, named_as_log))
    if not entries and named_as_log and not has_decision:
        entries = _items(body)
    return _told_apart(entries)


def _chosen(by_level: list[list[Entry]], named_as_log: bool) -> list[Entry]:
    """The sections of the level that holds the decisions."""
    sections = max(by_level, key=lambda level: sum(e.is_surely_a_decision for e in level))
    with_ids = [entry for entry in sections if entry.has_id]
    with_status = [entry for entry in sections if entry.has_status]
    if named_as_log:
        is_log = bool(with_ids) or len(with_status) > 1
    else:
        is_log = (
            len(with_status) > 1 or sum("adr" in e.name.source_id.lower() for e in with_ids) > 1
        )
    if not is_log:
        sections = max(by_level, key=lambda level: sum(e.may_be_a_decision for e in level))
        if not named_as_log or sum(entry.may_be_a_decision for entry in sections) < 2:
            return []
    # In a numbered log, a heading with no mark of a decision is a preface or an appendix.
    marked = [entry for entry in sections if entry.is_surely_a_decision or entry.may_be_a_decision]
    return marked if with_ids or with_status == marked else sections


def _sections(body: str, blocks: list[Block], level: int, file: Name) -> Iterator[Entry]:
    lines = body.split("\n")
    headings = [block for block in blocks if 0 < block.level <= level]
    if not any(heading.level == level for heading in headings):
        return
    # Beside or beneath a record's own Context or Decision, sections are parts of that record.
    parts = [h for h in headings if label_of(h.text) in ("decision", "status")]
    ends = [heading.lines[0] for heading in headings[1:]] + [len(lines)]
    group: dict[str, str] = {}
    for heading, end in zip(headings, ends, strict=True):
        words = plain(heading.text.replace("~~", ""))
        if heading.level < level:
            group = _stated_by_group(words)
        elif not label_of(words) and not _OPTION.match(words) and not _is_front_matter(words):
            content = _promoted(lines[heading.lines[1] : end], level, blocks, heading.lines[1])
            entry = _entry(heading.text, content, group)
            is_log_entry = entry.has_id and means(file.slug, "log")
            if not parts or is_log_entry or "adr" in entry.name.source_id.lower():
                yield entry


def _is_front_matter(words: str) -> bool:
    is_blank_form = re.search(r"\b[A-Z]+-(?:X{2,}|N{2,})\b|YYYY-MM", words)
    return bool(is_blank_form) or means(words, "index") or means(words, "template")


def _stated_by_group(words: str) -> dict[str, str]:
    """Return the status or date that a heading such as "Rejected" gives the entries under it."""
    if status := bare_status(re.sub(pattern("log"), "", words, flags=re.IGNORECASE)):
        return {"status": status}
    day = find_date(words)
    return {"date": day.text} if day else {}


def _promoted(lines: list[str], level: int, blocks: list[Block], offset: int) -> str:
    """The entry's text, with its headings as they would be in a file of its own."""
    for block in blocks:
        if block.level and 0 <= (index := block.lines[0] - offset) < len(lines):
            lines[index] = lines[index].removeprefix("#" * (level - 1))
    return re.sub(r"\n-{3,}$", "", "\n".join(lines).rstrip())


def _entry(heading: str, content: str, inherited: dict[str, str]) -> Entry:
    document = parse_document(f"# {heading}\n\n{content}", {})
    title, stated = document.title, dict(inherited)
    day = find_date(title)
    if day and (rest := _without_date(title, day.text)) != title:
        title, stated["date"] = rest, day.text
    found = _ID.match(title)
    if found:
        title = title[found.end() :].lstrip(_SEPARATORS)
        if day and (rest := _without_date(title, day.text)) != title:
            title, stated["date"] = rest, day.text
    if marked := marked_status(title):
        stated["status"] = marked
    title = title or _opening_words(document)
    document = document._replace(title=title, fields=stated | document.fields)
    # An entry is still the same one after it is marked as dead.
    slug = "-".join(re.findall(r"[^\W_]+", title.replace(marked, "").lower()))[:80]
    if found:
        return Entry(Name(found["id"], slug, int(found["number"])), document, bool(found["prefix"]))
    return Entry(Name(slug, slug), document)


def _opening_words(document: Document) -> str:
    """A title for an entry whose heading is only an id or a date."""
    fields = [(*field_in(line), line) for line in (*document.head, *document.prose)]
    named = [value for label, value, _ in fields if label in ("title", "decision") and value]
    unlabelled = [line for label, _, line in fields if not label]
    return clip(plain(next(iter(named + unlabelled), "")), _LONGEST_TITLE)


def _without_date(title: str, day: str) -> str:
    """A date at either end of a heading dates the entry; one in the middle is part of the title."""
    dated = rf"[(\[]?{re.escape(day)}[)\]]?"
    rest = re.sub(rf"^{dated}|(?:[(\[]|[—–·|,-] ){dated}$", "", title)
    return title if rest == title else rest.strip(_SEPARATORS)


def _rows(blocks: list[Block], named_as_log: bool) -> Iterator[Entry]:
    group: dict[str, str] = {}
    for block in blocks:
        if block.level:
            group = _stated_by_group(plain(block.text))
        if not block.rows:
            continue
        columns = [plain(cell) for cell in block.rows[0]]
        labels = [label_of(column) for column in columns]
        titles = [labels.index(label) for label in ("title", "decision") if label in labels]
        is_numbered = columns[0] in ("", "#", "№") or means(columns[0].rstrip(". #°"), "number")
        if {"status", "date"} & set(labels):
            # Failing a column that is named as the title, the first with words of its own.
            titles += [n for n, label in enumerate(labels) if not label and (n or not is_numbered)]
        if not titles or not (named_as_log or {"decision", "status"} <= set(labels)):
            continue
        for row in block.rows[1:]:
            title = row[titles[0]]
            number = plain(row[0]) if is_numbered else ""
            cells = [
                f"- {column}: {cell}"
                for index, (column, cell) in enumerate(zip(columns, row, strict=True))
                if cell and index != titles[0] and (index or not is_numbered)
            ]
            if title:
                entry = _entry(f"{number}: {title}" if number else title, "\n".join(cells), group)
                yield entry._replace(is_row=True)


def _items(body: str) -> list[Entry]:
    """The items of a list, if every one has an id or a date."""
    entries = [_entry(first, dedent(rest), {}) for first, rest in _ITEM.findall(body)]
    are_marked = all(entry.has_id or "date" in entry.document.fields for entry in entries)
    return entries if are_marked and len(entries) > 1 else []


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Where a log uses an id again, the later entries are counted: D-7, D-7.2, D-7.3."""
    uses: Counter[str] = Counter()
    distinct = []
    for entry in entries:
        if not entry.document.title:
            continue
        name = entry.name
        uses[name.source_id] += 1
        if uses[name.source_id] > 1:
            name = name._replace(source_id=f"{name.source_id}.{uses[name.source_id]}")
        distinct.append(entry._replace(name=name))
    return distinct
