"""One document read as a decision record, before its neighbours are considered."""

import os
import re
from typing import NamedTuple

from engram_py.importers.adr import statuses
from engram_py.importers.adr.blocks import plain
from engram_py.importers.adr.document import Document
from engram_py.importers.adr.labels import has_foreign_label
from engram_py.importers.adr.names import Name, stands_for_its_folder
from engram_py.importers.adr.supersession import Claim, claims_in, in_english
from engram_py.importers.dates import WrittenDate, find_date
from engram_py.importers.draft import Origin
from engram_py.model.memory import Memory
from engram_py.text.lines import clip, inert

# What numbers a title: "ADR-7: ", "7. ", or a bare "7 ".
_NUMBERING = re.compile(
    r"(?:\[?(?:m?adr|rfc|pep|kep)[ #_-]{0,2}\d{1,6}(?:\s?：|\]?[.:)]?\s)"
    r"|\d{1,4}(?:[.:)]|(?= [-–—] ))\s"
    r"|(?P<bare>\d{1,6})(?:\s|-(?=(?-i:[A-ZÀ-Ý]))))\s*(?:[-–—:]\s+)?(?=\S)",
    re.IGNORECASE,
)


class Record(NamedTuple):
    path: str
    name: Name
    memory: Memory
    written_date: WrittenDate | None
    claims: list[Claim]
    notes: list[str]
    # Its status, as it is written.
    stated: str
    # Whether its labels are in a language that writes the day before the month.
    day_first: bool

    @property
    def origin(self) -> Origin:
        return Origin(self.memory.source, self.memory.source_id)

    @property
    def series_folder(self) -> str:
        """The folder that holds this record's series, as files or as subfolders."""
        folder = os.path.dirname(self.path)
        has_own_folder = stands_for_its_folder(self.path) and self.name.is_numbered
        return os.path.dirname(folder) if has_own_folder else folder


def record_from(path: str, source: str, name: Name, document: Document, notes: list[str]) -> Record:
    notes = list(notes)
    title = _without_number(document.title, name)
    if not title:
        title = " ".join(re.split(r"[\s_-]+", name.slug)).strip() or name.source_id
        title = title[:1].upper() + title[1:]
        notes.append("it has no title, so its file name is used")
    status_line = _status_line(path, title, document, notes)
    stated = plain(status_line)
    memory = Memory(
        title=inert(title),
        body=document.body,
        status=_status(status_line, notes),
        topics=_topics(plain(document.fields.get("tags", ""))),
        source=source,
        source_id=name.source_id,
    )
    written_date = _date(document.fields, notes)
    if not written_date and not name.written_date:
        written_date = _implied_date(document, stated, notes)
    claims = claims_in(document, status_line)
    day_first = any(map(has_foreign_label, document.head))
    return Record(path, name, memory, written_date, claims, notes, stated, day_first)


def _status_line(path: str, title: str, document: Document, notes: list[str]) -> str:
    field = document.fields.get("status") or document.fields.get("stage", "")
    line = statuses.current_line(field, document.head)
    # The same characters are "on hold" in Japanese, which has kana, and "kept" in Chinese.
    if not re.search("[ぁ-ヿ]", document.title + document.body):
        line = line.replace("保留", "生效")
    if line and not plain(line) and "~~" in line:
        notes.append("its status is struck out, and is taken as deprecated")
        return "deprecated"
    if statuses.status_from(plain(line)) in statuses.DEAD:
        return line
    # A record is often retired without a change to its status.
    for place, mark in (
        ("its title", statuses.marked_status(title)),
        ("a notice at its top", statuses.announced_status(document.head)),
        ("its folder's name", _status_of_folder(path)),
    ):
        if mark:
            notes.append(f"its status is taken from {place}")
            return mark
    return line


def _status_of_folder(path: str) -> str:
    """Return the retired status that the folder's name implies, such as `archived`; else ''."""
    folder = os.path.basename(os.path.dirname(path))
    if folder.lower() == "archive":
        return "archived"
    return folder if statuses.bare_status(folder) in statuses.DEAD else ""


def _without_number(title: str, name: Name) -> str:
    found = _NUMBERING.match(title)
    # "12 factor configuration" starts with a number that is not its own.
    if not found or (found["bare"] and int(found["bare"]) != name.number):
        return title
    return title[found.end() :]


def _status(line: str, notes: list[str]) -> str:
    stated = plain(line)
    # The title in a link to its successor says nothing about this record.
    own_words = plain(re.sub(r"(?<=\w) \[[^\[\]]*\]\(", " [ADR-0](", line))
    status = statuses.status_from(in_english(own_words))
    # adr-tools leaves only its links under Status once a record is superseded.
    names_a_link = in_english(stated).lower().lstrip("; ").startswith(("supersedes", "amends"))
    is_unknown = status is None and not names_a_link
    is_partly_replaced = status == "active" and statuses.is_partial(stated)
    if stated and (is_unknown or is_partly_replaced):
        notes.append(f'the status "{clip(stated, 60)}" is taken as active')
    return status if status and status != "active" else ""


def _topics(tags: str) -> tuple[str, ...]:
    # Capitals mark a phrase; small words side by side are tags of their own.
    parts = tags.split() if "," not in tags and tags.islower() else tags.split(",")
    words = (tag.strip(" #*.\\").lower() for tag in parts)
    return tuple(dict.fromkeys(inert(w) for w in words if w not in ("", "-", "n/a", "none")))


def _date(fields: dict[str, str], notes: list[str]) -> WrittenDate | None:
    labels = ("date", "created", "updated")
    stated = [text for label in labels if (text := plain(fields.get(label, "")))]
    for text in stated:
        if written := find_date(text):
            return written
    if stated:
        notes.append(f'"{clip(stated[0], 40)}" is not a date, and is ignored')
    return None


def _implied_date(document: Document, stated: str, notes: list[str]) -> WrittenDate | None:
    logged = [written for line in document.history if (written := find_date(plain(line)))]
    if logged:
        notes.append("its date is the earliest in its changelog")
        return min(logged, key=lambda written: str(written.day_first or written.month_first))
    # The day on which a record was retired is not the day of its decision.
    is_retired = statuses.status_from(stated) in ("deprecated", "superseded")
    if not is_retired and (day := find_date(stated)):
        notes.append("its date is the one beside its status")
        return day
    return None
