"""Reading decision records together with the others in their folder.

A record is always judged against its whole folder, whatever was asked for, so that importing
one file and importing the folder give that record the same memory.
"""

import os
import re
from collections.abc import Callable
from datetime import date

from engram_py.git.repository import Repository
from engram_py.importers.adr.file import paths_in, read_file
from engram_py.importers.adr.names import MARKDOWN, is_prose, name_of, stands_for_its_folder
from engram_py.importers.adr.record import Record
from engram_py.importers.adr.statuses import is_partial
from engram_py.importers.adr.supersession import Reference
from engram_py.importers.dates import puts_day_first
from engram_py.importers.draft import Draft, Link, Skipped
from engram_py.importers.sources import linked_part, source_name
from engram_py.text.lines import clip

# The number in a reference such as "ADR-7", "7. Use kites" or "0007-use-kites".
_NUMBER = re.compile(
    r"(?:(?:[a-z]+-)*(?:m?adr|rfc|pep|kep|decision)[ #_-]{0,2})?(\d{1,6})(?:$|[.:]\s|-[^\W\d])"
)


class Collection:
    def __init__(self, repository: Repository, keeps_whole: Callable[[str], bool]) -> None:
        self._repository = repository
        self._keeps_whole = keeps_whole
        self._files: dict[str, list[Record] | Skipped] = {}
        self._folders: dict[str, list[Record]] = {}

    def read(self, path: str) -> list[Record] | Skipped:
        if path not in self._files:
            source, whole = source_name(self._repository, path), self._keeps_whole(path)
            self._files[path] = read = read_file(path, source, whole=whole)
            if not whole and isinstance(read, list) and (reason := self._why_redundant(read[0])):
                self._files[path] = Skipped(source, reason)
        return self._files[path]

    def records_of(self, path: str) -> list[Record]:
        read = self.read(path)
        return read if isinstance(read, list) else []

    def records_in(self, folder: str) -> list[Record]:
        """Return the records in the folder's files, and in subfolders that hold one record each."""
        if folder not in self._folders:
            paths = [] if linked_part(self._repository, folder) else paths_in(folder)
            for inner in [path for path in paths if not os.path.islink(path)]:
                mains = filter(stands_for_its_folder, paths_in(inner))
                paths += [main for main in mains if name_of(main).is_numbered]
            files = filter(is_prose, paths)
            self._folders[folder] = [record for path in files for record in self.records_of(path)]
        return self._folders[folder]

    def _why_redundant(self, record: Record) -> str | None:
        stem, extension = os.path.splitext(record.path)
        if extension.lower() not in MARKDOWN and os.path.isfile(f"{stem}.md"):
            return "there is a Markdown copy of it"
        if record.stated or record.name.is_numbered or stands_for_its_folder(record.path):
            return None
        mains = filter(stands_for_its_folder, paths_in(os.path.dirname(record.path)))
        if any(r.stated and r.name.is_numbered for m in mains for r in self.records_of(m)):
            return "an attachment of the record in its folder"
        return None

    def links(self, record: Record) -> list[Link]:
        links = []
        for claim in record.claims:
            if (
                claim.is_binding
                and not claim.partial
                and (other := self._referred_to(record, claim.other))
            ):
                newer, older = (record, other) if claim.replaces else (other, record)
                if older.memory.status or not is_partial(older.stated):
                    links.append(Link(newer.origin, "supersedes", older.origin))
        return links

    def draft(self, record: Record) -> Draft:
        memory, notes = record.memory, list(record.notes)
        for claim in record.claims:
            other = self._referred_to(record, claim.other)
            if claim.partial:
                if other and claim.replaces:
                    notes.append(f'it replaces only part of "{other.name.source_id}", which stays')
                elif other and not is_partial(record.stated):
                    notes.append(f'only part of it is replaced by "{other.name.source_id}"')
                continue
            if not claim.replaces and claim.in_head:
                memory = memory._replace(status="superseded")
            elif other and not claim.is_binding and not memory.status:
                notes.append(f'only its body says that "{other.name.source_id}" replaces it')
            if claim.in_head and not other:
                verb = "supersedes" if claim.replaces else "is superseded by"
                named = clip(claim.other.words or claim.other.path, 60)
                notes.append(f'it {verb} "{named}", which matches no single record')
        stated = self._date(record, notes)
        defaults = []
        if not record.stated and not memory.status:
            defaults.append("it states no status, and is taken as active")
        if not stated:
            defaults.append("it gives no date, and is undated")
        return Draft(memory, stated, tuple(dict.fromkeys(notes)), defaults=tuple(defaults))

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
        neighbours = self.records_in(record.series_folder)
        day_first = puts_day_first(n.written_date for n in neighbours if n.written_date)
        if day_first is not None:
            return written.day_first if day_first else written.month_first
        if record.day_first or "." in written.text:
            notes.append(f'"{written.text}" is read with the day first')
            return written.day_first
        notes.append(
            f'"{written.text}" could be {written.day_first} or {written.month_first}, '
            "and is ignored"
        )
        return named.certain if named else None

    def _referred_to(self, record: Record, reference: Reference) -> Record | None:
        neighbours = self.records_in(record.series_folder)
        same_log = [other for other in self.records_of(record.path) if other is not record]
        if ":" in reference.path:
            # A URL may be any project's, so only an exact file name will do.
            matches = _named(neighbours, reference.path)
        else:
            matches = (
                self._at(record, reference.path)
                or _named(neighbours, reference.path)
                or _described(same_log, reference.words)
                or _described(neighbours, reference.words)
            )
        others = [match for match in matches if match.origin != record.origin]
        return others[0] if len(others) == 1 else None

    def _at(self, record: Record, relative: str) -> list[Record]:
        if not is_prose(relative):
            return []
        folder = os.path.dirname(record.path)
        start = self._repository.root if relative.startswith("/") else folder
        path = os.path.normpath(os.path.join(start, relative.lstrip("/")))
        # A link in a stranger's record must not lead us out of the repository.
        if self._repository.relative(folder) is not None and not self._is_inside(path):
            return []
        found = [other for other in self.records_in(os.path.dirname(path)) if other.path == path]
        # A link to a log does not say which of its decisions is meant.
        return found if len(found) == 1 else []

    def _is_inside(self, path: str) -> bool:
        return self._repository.relative(path) is not None


def _named(records: list[Record], path: str) -> list[Record]:
    name = path.rpartition("/")[2].lower()
    if stands_for_its_folder(name):
        name = "/".join(path.lower().split("/")[-2:])
    found = [r for r in records if r.path.lower().replace(os.sep, "/").endswith(f"/{name}")]
    return found if len(found) == 1 else []


def _described(records: list[Record], words: str) -> list[Record]:
    wanted = words.lower()
    exact = [r for r in records if wanted in (r.name.source_id.lower(), r.memory.title.lower())]
    if exact or not (number := _NUMBER.match(wanted)):
        return exact
    return [record for record in records if record.name.number == int(number[1])]
