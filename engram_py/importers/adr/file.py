"""What one file or folder holds: a record, a log of many, or nothing."""

import os
import re
from collections.abc import Mapping

from engram_py.importers.adr import names
from engram_py.importers.adr.asciidoc import from_asciidoc
from engram_py.importers.adr.document import Document, parse_document
from engram_py.importers.adr.log import entries_in, is_named_as_log
from engram_py.importers.adr.names import is_prose, name_of, stands_for_its_folder
from engram_py.importers.adr.record import Record, record_from
from engram_py.importers.adr.rst import from_rst
from engram_py.importers.adr.statuses import bare_status
from engram_py.importers.draft import Skipped
from engram_py.importers.sources import read_text
from engram_py.importers.vocabulary import means
from engram_py.model.errors import UnreadableFile
from engram_py.store.header import split_frontmatter, yaml_values

_EMBEDDED = re.compile(r"data:[\w/+.-]{1,80};base64,[A-Za-z0-9+/=]{200,}")
# A template's title, such as "ADR-NNN: {short title}".
_PLACEHOLDER = re.compile(r"(?:\w+[ -]?[NX\d]+\W+)?(?:\{[^{}]*\}|\[[^\[\]]*\])")
_LINK_TO_RECORD = re.compile(r"\]\((?!\w+:)[^()#]+\.(?:md|rst|adoc)\)")
_RULES_FILES = ("agents.md", "claude.md", "gemini.md", "copilot-instructions.md")

_METADATA_FILES = ("kep.yaml", "kep.yml", "metadata.yaml", "metadata.yml", "adr.yaml", "adr.yml")


def read_file(path: str, source: str, *, whole: bool) -> list[Record] | Skipped:
    """With `whole`, a log is one record."""
    reason = names.why_not_a_record(path)
    try:
        body, document, notes = _read(path)
    except UnreadableFile as error:
        if reason and error.code != "not-a-file":
            return Skipped(source, reason)
        return Skipped(source, error.message, error.hint)
    if reason or _is_blank_form(document):
        return Skipped(source, reason or "a template")
    name, folder = names.name_of(path), os.path.dirname(path)
    is_rules_file = os.path.basename(path).lower() in _RULES_FILES
    entries = [] if whole or is_rules_file else entries_in(body, name, document)
    is_index = names.is_named_as_index(path)
    if is_index and names.stands_for_its_folder(path):
        is_index = not is_folders_record(path, has_status="status" in document.fields)
    if entries and not name.is_numbered and holds_numbered_records(folder):
        # A list of the records beside it would double them.
        beside = {names.name_of(other).number for other in paths_in(folder)} - {None}
        if is_index or all(entry.is_row and entry.name.number in beside for entry in entries):
            return Skipped(source, "an index")
    if entries and _rows_that_link(body) >= len(entries):
        return Skipped(source, "an index")
    if entries and (not is_index or all(entry.is_surely_a_decision for entry in entries)):
        notes.append("only the entries of this log are imported; `--as markdown` takes it whole")
        return [record_from(path, source, e.name, e.document, notes) for e in entries]
    if is_index:
        return Skipped(source, "an index")
    if not document.title and not document.body:
        return Skipped(source, "an empty file")
    if is_rules_file:
        notes.append("it became one memory; `engram learn` drafts one for each of its rules")
    elif not whole and is_named_as_log(name, document) and "status" not in document.fields:
        notes.append("it may be a log, but its decisions could not be told apart")
    return [record_from(path, source, name, document, notes)]


def _read(path: str) -> tuple[str, Document, list[str]]:
    """The text as Markdown, what it says, and what reading it had to assume."""
    text, guessed = read_text(path)
    text, embedded = _EMBEDDED.subn("data:,", text)
    header, body = split_frontmatter(text)
    if path.lower().endswith(names.RESTRUCTURED_TEXT):
        body = from_rst(body)
    elif path.lower().endswith(names.ASCIIDOC):
        body = from_asciidoc(body)
    notes = []
    if guessed:
        notes.append("it is not UTF-8 and was read as Windows-1252")
    if embedded:
        notes.append("its embedded images stay in the original")
    beside = dict(metadata_beside(path))
    # The title there is often a slug, or still the template's.
    spare_title = str(beside.pop("title", ""))
    document = parse_document(body, {**(header.values if header else {}), **beside})
    return body, document._replace(title=document.title or spare_title), notes


def _is_blank_form(document: Document) -> bool:
    title = re.sub(r"^(?:\w+[ -]?)?[NX\d]+\W+", "", document.title)
    choices = re.split(r"[|/]", document.fields.get("status", ""))
    offers_every_status = (
        len({bare_status(choice.strip(" []{}")) for choice in choices} - {None}) > 2
    )
    is_unnamed = bool(_PLACEHOLDER.fullmatch(document.title)) or means(title, "title")
    return is_unnamed or (offers_every_status and bool(re.search("XX|NN", document.title)))


def _rows_that_link(body: str) -> int:
    """How many table rows have a link to another record in their first two columns."""
    starts = ("|".join(line.split("|")[:3]) for line in body.split("\n") if line.startswith("|"))
    return sum(bool(_LINK_TO_RECORD.search(start)) for start in starts)


def paths_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if not name.startswith(".")]


def holds_numbered_records(folder: str) -> bool:
    for path in paths_in(folder):
        if os.path.isdir(path):
            path = os.path.join(path, "README.md")
        elif stands_for_its_folder(path):
            continue
        if is_prose(path) and name_of(path).is_numbered and os.path.exists(path):
            return True
    return False


def metadata_beside(path: str) -> Mapping[str, object]:
    """What a file such as kep.yaml says of the record that its folder is for."""
    if not stands_for_its_folder(path):
        return {}
    for name in _METADATA_FILES:
        beside = os.path.join(os.path.dirname(path), name)
        if os.path.isfile(beside):
            return yaml_values(read_text(beside)[0])
    return {}


def is_folders_record(path: str, *, has_status: bool) -> bool:
    """Whether a README is the record that its folder is for, and not an index of others."""
    folder = os.path.dirname(path)
    if name_of(path).is_numbered:
        return has_status or not holds_numbered_records(folder)
    is_alone = not any(is_prose(other) for other in paths_in(folder) if other != path)
    return has_status and is_alone and not holds_numbered_records(folder)
