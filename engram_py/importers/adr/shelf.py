"""Records among their neighbours.

A record is always judged against its whole folder, whatever was asked for, so that importing
one file and importing the folder give that record the same memory.
"""

import os
import re
from datetime import date

from engram_py.git.repository import Repository
from engram_py.importers.adr.names import is_markdown
from engram_py.importers.adr.record import Record, read_record
from engram_py.importers.adr.supersession import Reference
from engram_py.importers.dates import puts_day_first
from engram_py.importers.draft import Draft, Link, Skipped
from engram_py.importers.sources import linked_part, source_name
from engram_py.model.text import clip

_NUMBER = re.compile(r"(?:(?:[a-z]+-)*m?adr[ #_-]{0,2})?(\d{1,6})(?:$|[.:]\s|-[^\W\d])")


class Shelf:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files: dict[str, Record | Skipped] = {}
        self._folders: dict[str, list[Record]] = {}

    def read(self, path: str) -> Record | Skipped:
        if path not in self._files:
            self._files[path] = read_record(path, source_name(self._repository, path))
        return self._files[path]

    def records_in(self, folder: str) -> list[Record]:
        if folder not in self._folders:
            try:
                names = [] if linked_part(self._repository, folder) else os.listdir(folder)
            except (OSError, ValueError):
                names = []
            paths = [os.path.join(folder, n) for n in sorted(names) if not n.startswith(".")]
            read = map(self.read, filter(is_markdown, paths))
            self._folders[folder] = [record for record in read if isinstance(record, Record)]
        return self._folders[folder]

    def links(self, record: Record) -> list[Link]:
        links = []
        for claim in record.claims:
            if other := self._referred_to(record, claim.other):
                newer, older = (record, other) if claim.replaces else (other, record)
                links.append(Link(newer.origin, "supersedes", older.origin))
        return links

    def draft(self, record: Record) -> Draft:
        memory, notes = record.memory, list(record.notes)
        for claim in record.claims:
            other = self._referred_to(record, claim.other)
            if not claim.replaces and (other or claim.in_head):
                memory = memory._replace(status="superseded")
            if claim.in_head and not other:
                verb = "supersedes" if claim.replaces else "is superseded by"
                named = clip(claim.other.words or claim.other.path, 60)
                notes.append(f'it {verb} "{named}", which matches no single record')
        stated = self._date(record, notes)
        return Draft(memory, stated, tuple(dict.fromkeys(notes)))

    def _date(self, record: Record, notes: list[str]) -> date | None:
        named = record.name.written_date
        written = record.written_date
        if written is None or (named and named.has_day and not written.has_day):
            written = named
        if written is None:
            return None
        if not written.has_day:
            notes.append(f'"{written.text}" gives no day, so the first of the month is used')
        if written.certain:
            return written.certain
        if named and named.has_day and named.certain in (written.day_first, written.month_first):
            return named.certain
        neighbours = self.records_in(os.path.dirname(record.path))
        day_first = puts_day_first(n.written_date for n in neighbours if n.written_date)
        if day_first is not None:
            return written.day_first if day_first else written.month_first
        notes.append(
            f'"{written.text}" could be {written.day_first} or {written.month_first}, '
            "and is ignored"
        )
        return named.certain if named else None

    def _referred_to(self, record: Record, reference: Reference) -> Record | None:
        folder = os.path.dirname(record.path)
        neighbours = self.records_in(folder)
        if ":" in reference.path:
            # A URL may be any project's, so only an exact file name will do.
            matches = _named(neighbours, reference.path)
        else:
            matches = (
                self._at(record, reference.path)
                or _named(neighbours, reference.path)
                or _described(neighbours, reference.words)
            )
        others = [match for match in matches if match.path != record.path]
        return others[0] if len(others) == 1 else None

    def _at(self, record: Record, relative: str) -> list[Record]:
        if not is_markdown(relative):
            return []
        folder = os.path.dirname(record.path)
        start = self._repository.root if relative.startswith("/") else folder
        path = os.path.normpath(os.path.join(start, relative.lstrip("/")))
        # A link in a stranger's record must not lead us out of the repository.
        if self._repository.relative(folder) is not None and not self._is_inside(path):
            return []
        return [other for other in self.records_in(os.path.dirname(path)) if other.path == path]

    def _is_inside(self, path: str) -> bool:
        return self._repository.relative(path) is not None


def _named(records: list[Record], path: str) -> list[Record]:
    name = path.rpartition("/")[2].lower()
    return [record for record in records if os.path.basename(record.path).lower() == name]


def _described(records: list[Record], words: str) -> list[Record]:
    wanted = words.lower()
    exact = [r for r in records if wanted in (r.name.source_id.lower(), r.memory.title.lower())]
    if exact or not (number := _NUMBER.match(wanted)):
        return exact
    return [record for record in records if record.name.number == int(number[1])]
