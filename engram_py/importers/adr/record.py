"""One file read as a decision record, before its neighbours are considered."""

import re
from typing import NamedTuple

from engram_py.importers.adr.document import DATE_LABELS, UPDATE_LABELS, parse_document, plain
from engram_py.importers.adr.names import Name, name_of, why_not_a_record
from engram_py.importers.adr.statuses import current_line, is_partial, status_from
from engram_py.importers.adr.supersession import Claim, claims_in
from engram_py.importers.dates import WrittenDate, find_date
from engram_py.importers.draft import Origin, Skipped
from engram_py.importers.sources import read_text
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.text import clip, inert

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|title", re.IGNORECASE)
_NUMBERING = re.compile(
    r"(?:m?adr[ _-]?(\d{1,6})[.:)]?|(\d{1,4})(?:[.:)]|(?= [-–—] ))|(?P<bare>\d{1,6}))"
    r"\s+(?:[-–—:]\s+)?(?=\S)",
    re.IGNORECASE,
)
_EMBEDDED = re.compile(r"data:[\w/+.-]{1,80};base64,[A-Za-z0-9+/=]{200,}")


class Record(NamedTuple):
    path: str
    name: Name
    memory: Memory
    written_date: WrittenDate | None
    claims: list[Claim]
    notes: list[str]

    @property
    def origin(self) -> Origin:
        return Origin(self.memory.source, self.memory.source_id)


def read_record(path: str, source: str) -> Record | Skipped:
    try:
        text, guessed = read_text(path)
        text, embedded = _EMBEDDED.subn("data:,", text)
        document = parse_document(text)
    except UnreadableFile as error:
        reason = why_not_a_record(path, has_status=True) if error.code != "not-a-file" else None
        return Skipped(source, reason) if reason else Skipped(source, error.message, error.hint)
    if reason := why_not_a_record(path, has_status="status" in document.fields):
        return Skipped(source, reason)
    if not document.title and not document.body:
        return Skipped(source, "an empty file")
    name = name_of(path)
    title = _without_number(document.title, name)
    if _PLACEHOLDER.fullmatch(title):
        return Skipped(source, "a template")

    notes = []
    if guessed:
        notes.append("it is not UTF-8 and was read as Windows-1252")
    if embedded:
        notes.append("its embedded images stay in the original")
    if not title:
        title = " ".join(re.split(r"[\s_-]+", name.slug)).strip() or name.source_id
        title = title[:1].upper() + title[1:]
        notes.append("it has no title, so its file name is used")
    memory = Memory(
        title=inert(title),
        body=document.body,
        status=_status(
            plain(current_line(document.fields.get("status", ""), document.head)), notes
        ),
        topics=_topics(plain(document.fields.get("tags", ""))),
        source=source,
        source_id=name.source_id,
    )
    return Record(path, name, memory, _date(document.fields, notes), claims_in(document), notes)


def _without_number(title: str, name: Name) -> str:
    found = _NUMBERING.match(title)
    # "12 factor configuration" starts with a number that is not its own.
    if not found or (found["bare"] and int(found["bare"]) != name.number):
        return title
    return title[found.end() :]


def _status(stated: str, notes: list[str]) -> str:
    status = status_from(stated)
    # adr-tools leaves only its links under Status once a record is superseded.
    names_a_link = stated.lower().startswith(("supersedes", "supercedes", "amends"))
    if stated and (
        (status is None and not names_a_link) or (status == "active" and is_partial(stated))
    ):
        notes.append(f'the status "{clip(stated, 60)}" is taken as active')
    return status if status and status != "active" else ""


def _topics(tags: str) -> tuple[str, ...]:
    # Capitals mark a phrase; small words side by side are tags of their own.
    parts = tags.split() if "," not in tags and tags.islower() else tags.split(",")
    words = (tag.strip(" #*.\\").lower() for tag in parts)
    return tuple(dict.fromkeys(inert(w) for w in words if w not in ("", "-", "n/a", "none")))


def _date(fields: dict[str, str], notes: list[str]) -> WrittenDate | None:
    labels = (*DATE_LABELS, *UPDATE_LABELS)
    stated = [text for label in labels if (text := plain(fields.get(label, "")))]
    for text in stated:
        if written := find_date(text):
            return written
    if stated:
        notes.append(f'"{clip(stated[0], 40)}" is not a date, and is ignored')
    return None
