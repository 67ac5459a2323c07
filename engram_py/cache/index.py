"""Reading the cache: every query that the library makes."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from engram_py.cache import rows
from engram_py.model.entry import Entry, status_on
from engram_py.model.finding import ERROR, Finding
from engram_py.model.ids import UNDATED_YEAR, utc_today
from engram_py.model.memory import HIDDEN_STATUSES, Memory

_STATUS = """case when expires != '' and expires < :today
    and status not in ('needs_review', 'superseded', 'frozen') then 'expired' else status end"""
_NEWEST_FIRST = "id desc, file_path"
# Marks a match in highlighted text; it is no character that text files hold.
MARK = "\ufdd0"


class Source(Protocol):
    """The working tree's folder, or the memories of a commit."""

    def listing(self) -> list[str]:
        """`PATH|STAMP` for every file."""

    def read(self, file_path: str) -> bytes: ...


class Delta(NamedTuple):
    applied: tuple[int, ...] = ()
    rolled_back: tuple[int, ...] = ()
    updated: tuple[int, ...] = ()


def as_blob(listing: list[str]) -> bytes:
    """Encode the listing as one value, so that a fresh cache is recognised by one comparison."""
    return "\0".join(listing).encode(errors="surrogatepass")


def from_blob(blob: bytes) -> list[str]:
    return blob.decode(errors="surrogatepass").split("\0")


def path_of(line: str) -> str:
    return line.rpartition("|")[0]


class Filter(NamedTuple):
    """Which memories to return. By default, changes and hidden statuses are left out."""

    kinds: Sequence[str] = ()
    statuses: Sequence[str] = ()
    include_hidden: bool = False
    include_changes: bool = False
    shared_only: bool = False
    topic: str = ""
    outcomes: Sequence[str] = ()
    rows: Sequence[int] | None = None
    # An id that every result is older than.
    before: int = 0
    # An id that no result is older than.
    since: int = 0
    # Leaves out imports whose id only stands in for a date.
    dated_only: bool = False


EVERYTHING = Filter(include_hidden=True, include_changes=True)
VISIBLE = Filter()


class Anchor(NamedTuple):
    row: int
    type: str
    key: str
    value: str


class Index:
    """Queries on the cache. A `row` names one file within this Index only; ids can repeat."""

    def __init__(self, connection: sqlite3.Connection, delta: Delta) -> None:
        self._connection = connection
        self.delta = delta
        # None reads the store as if nothing ever expired.
        self.today: date | None = utc_today()

    def _all(self, sql: str, **values: object) -> list[Any]:
        return self._execute(sql, **values).fetchall()

    def _execute(self, sql: str, **values: object) -> sqlite3.Cursor:
        if isinstance(expression := values.get("expression"), str):
            values["expression"] = expression.replace("\0", " ")
        values["today"] = self.today.isoformat() if self.today else ""
        return self._connection.execute(sql, values)

    def _where(self, only: Filter) -> tuple[str, dict[str, object]]:
        clauses, values = ["1"], {}

        def among(column: str, name: str, choices: Sequence[object]) -> None:
            clauses.append(f"{column} in (select value from json_each(:{name}))")
            values[name] = json.dumps(list(choices))

        if only.kinds:
            among("kind", "kinds", only.kinds)
        elif not only.include_changes:
            clauses.append("kind != 'change'")
        if only.statuses:
            among(_STATUS, "statuses", only.statuses)
        elif not only.include_hidden:
            clauses.append(f"{_STATUS} not in {HIDDEN_STATUSES}")
        if only.shared_only:
            clauses.append("not private")
        if only.topic:
            clauses.append("instr(entries.topics, :topic)")
            values["topic"] = f"\n{only.topic.lower().strip()}\n"
        if only.outcomes:
            among("outcome", "outcomes", only.outcomes)
        if only.rows is not None:
            among("entries.row", "rows", only.rows)
        if only.before:
            clauses.append(f"id < {only.before:d}")
        if only.since:
            clauses.append(f"id >= {only.since:d}")
        if only.dated_only:
            clauses.append(f"id / 10000000000 != {UNDATED_YEAR}")
        return " and ".join(clauses), dict(values)

    def _entries(self, condition: str, **values: object) -> dict[int, Entry]:
        found = self._all(
            "select row, title, body, fields, standing, status "
            f"from entries join texts using (row) where {condition} order by {_NEWEST_FIRST}",
            **values,
        )
        entries = {}
        for row, title, body, fields, stored, status in found:
            memory = rows.memory_from(title, body, fields)
            standing = rows.standing_from(stored, status)
            entries[row] = Entry(memory, standing, status_on(self.today, memory, standing))
        return entries

    def at(self, chosen: Iterable[int]) -> dict[int, Entry]:
        listed = json.dumps(list(chosen))
        return self._entries("row in (select value from json_each(:rows))", rows=listed)

    def rows(self, only: Filter = VISIBLE, limit: int | None = None) -> list[int]:
        """Newest first."""
        where, values = self._where(only)
        # The plus makes SQLite filter and then sort, which beats walking the whole index of ids.
        order = f"+{_NEWEST_FIRST}" if limit is None else f"{_NEWEST_FIRST} limit :limit"
        sql = f"select row from entries where {where} order by {order}"
        return [row for (row,) in self._all(sql, **values, limit=limit)]

    def entries(self, only: Filter = VISIBLE, limit: int | None = None) -> list[Entry]:
        """Newest first."""
        return list(self.at(self.rows(only, limit)).values())

    def count(self, only: Filter = VISIBLE) -> int:
        where, values = self._where(only)
        return int(self._all(f"select count(*) from entries where {where}", **values)[0][0])

    def with_ids(self, ids: Iterable[int]) -> list[Entry]:
        listed = json.dumps(list(ids))
        return list(self._entries("id in (select value from json_each(:ids))", ids=listed).values())

    def named_by(self, memory: Memory, ids: Iterable[int]) -> list[Entry]:
        """Return the entries that `memory` means by `ids`: personal and other ids never link."""
        return [entry for entry in self.with_ids(ids) if entry.memory.personal == memory.personal]

    def rows_of_files(self, file_paths: Iterable[str]) -> list[int]:
        sql = "select row from entries where file_path in (select value from json_each(:paths))"
        return [row for (row,) in self._all(sql, paths=json.dumps(list(file_paths)))]

    def linking_to(self, ids: Iterable[int]) -> list[Entry]:
        found = self.anchors(["link"], map(str, ids))
        return list(self.at(anchor.row for anchor in found).values())

    def names(self) -> list[tuple[int, int, str, str, str]]:
        """Row, id, kind, title and lower-cased source id of everything."""
        return self._all(
            "select row, id, kind, title, source_id from entries join texts using (row)"
        )

    def rows_from(self, source: str) -> list[int]:
        """The memories that were accepted from one source of drafts."""
        sql = "select row from entries where source_id glob :start"
        return [row for (row,) in self._all(sql, start=f"{source}-" + "[0-9a-f]" * 8)]

    def file_paths(self, only: Filter) -> list[str]:
        where, values = self._where(only)
        sql = f"select file_path from entries where {where} order by {_NEWEST_FIRST}"
        return [path for (path,) in self._all(sql, **values)]

    def digests(self, *, private: bool) -> dict[str, str]:
        """Return the content digest, by path, of every memory that a search can return."""
        sql = """select file_path, hex(digest) from entries join files using (file_path)
            where kind != 'change' and private <= :private order by id desc"""
        return dict(self._all(sql, private=private))

    def texts(self, file_paths: Sequence[str]) -> list[tuple[str, str, str]]:
        """Return the digest, title and body of each file."""
        sql = """select hex(digest), title, body
            from entries join texts using (row) join files using (file_path)
            where file_path in (select value from json_each(:paths))"""
        return self._all(sql, paths=json.dumps(file_paths))

    def file_states(
        self, file_paths: Iterable[str] | None = None
    ) -> list[tuple[str, int, str, str, str]]:
        """Path, id, digest, status (expiry aside) and title; by default of all the clone's."""
        sql = """select file_path, id, hex(digest), status, title
            from entries join texts using (row) join files using (file_path) where not personal"""
        if file_paths is not None:
            sql += " and file_path in (select value from json_each(:paths))"
        return self._all(sql, paths=json.dumps(list(file_paths or ())))

    def standings(self) -> dict[str, str]:
        """Return the stored standing, by path, of files whose status may depend on other files.

        The values are only for comparing.
        """
        return dict(self._all("select file_path, standing from entries where standing is not null"))

    def anchors(self, types: Sequence[str], keys: Iterable[str] | None = None) -> list[Anchor]:
        sql = """select row, type, key, value from anchors
            where type in (select value from json_each(:t))"""
        if keys is not None:
            sql += " and key in (select value from json_each(:keys))"
        found = self._all(sql, t=json.dumps(types), keys=json.dumps(list(keys or ())))
        return list(map(Anchor._make, found))

    @cached_property
    def confined(self) -> set[int]:
        """Rows whose every path lies in some folder, or is one file."""
        sql = "select row from anchors where type = 'path' group by row having min(key) != ''"
        return {row for (row,) in self._all(sql)}

    def rule_places(self) -> Iterator[Anchor]:
        """The paths and `edit:` triggers of the clone's rules in force, read as they are asked for.

        A rule is a constraint, a trap, a frozen memory, or one with a trigger that guard fires.
        """
        where, values = self._where(Filter(statuses=["active", "frozen", "rejected"]))
        sql = f"""
            select row, type, key, value from anchors as place cross join entries using (row)
            where type in ('path', 'trigger:edit') and {where} and not personal and (
                status = 'frozen' or kind in ('constraint', 'trap') or exists (
                    select 1 from anchors where anchors.row = place.row
                    and +type glob 'trigger:*' and type != 'trigger:output'))"""
        return map(Anchor._make, self._execute(sql, **values))

    def with_triggers(self, types: Iterable[str], text: str) -> list[Anchor]:
        """The triggers of these types all of whose clues stand in `text`."""
        anchor_types = [f"trigger:{type_}" for type_ in types]
        # One string, since a row for each trigger would cost more than the search.
        sql = """select coalesce(group_concat(key, ','), '') from anchors
            where type in (select value from json_each(:types))"""
        [(keys,)] = self._all(sql, types=json.dumps(anchor_types))
        # Most keys are out by their first clue.
        likely = {key for key in keys.split(",") if key.partition(" ")[0] in text}
        held = [key for key in likely if all(clue in text for clue in key.split())]
        return self.anchors(anchor_types, held) if held else []

    def anchors_within(self, types: Sequence[str], folder: str) -> list[Anchor]:
        sql = """select row, type, key, value from anchors
            where type in (select value from json_each(:types)) and key >= :low and key < :high"""
        low, high = (f"{folder}/", f"{folder}0") if folder else ("", "\U0010ffff")
        return list(map(Anchor._make, self._all(sql, types=json.dumps(types), low=low, high=high)))

    def best_matches(
        self, expression: str, weights: Sequence[float], only: Filter, limit: int
    ) -> list[int]:
        """Rows by FTS5's bm25, with a weight for each text column."""
        where, values = self._where(only)
        sql = f"""
            select row from texts_fts cross join entries on entries.row = texts_fts.rowid
            where texts_fts match :expression and {where}
            order by bm25(texts_fts, {", ".join(map(str, weights))}), {_NEWEST_FIRST} limit :limit
        """
        return [row for (row,) in self._all(sql, **values, expression=expression, limit=limit)]

    def matching_rows(self, expression: str) -> list[int]:
        sql = "select rowid from texts_fts where texts_fts match :expression"
        return [row for (row,) in self._all(sql, expression=expression)]

    def stems_starting(self, letter: str) -> list[tuple[str, int]]:
        """Return each stem that starts with `letter`, and how many memories contain it."""
        sql = "select term, doc from vocabulary where term >= :low and term < :high"
        return self._all(sql, low=letter, high=chr(ord(letter) + 1))

    def occurrences(self) -> Iterator[tuple[str, int, str, int]]:
        """The whole text index, in order: each stem, with a row, column and word number."""
        self._connection.execute(
            "create virtual table if not exists temp.occurrences"
            " using fts5vocab(main, texts_fts, instance)"
        )
        return self._connection.execute("select term, doc, col, offset from temp.occurrences")

    def match_count(self, expression: str) -> int:
        sql = "select count(*) from texts_fts where texts_fts match :expression"
        return int(self._all(sql, expression=expression)[0][0])

    def holders(self, phrase: str) -> int:
        """Count the memories with the phrase, except changes and handoffs, which only repeat it."""
        return self.match_count(f'"{phrase}" NOT "{rows.ECHO}"')

    def highlighted(self, expression: str, chosen: Sequence[int]) -> list[tuple[int, list[str]]]:
        """Each chosen row that matches, with its text columns and MARK around each match."""
        columns = ", ".join(f"highlight(texts_fts, {n}, :mark, :mark)" for n in range(4))
        # The plus keeps FTS5 from running the match again for every row.
        sql = f"""select rowid, {columns} from texts_fts
            where texts_fts match :expression and +rowid in (select value from json_each(:rows))"""
        found = self._all(sql, expression=expression, rows=json.dumps(chosen), mark=MARK)
        return [(row, texts) for row, *texts in found]

    def size(self) -> int:
        return int(self._all("select count(*) from entries")[0][0])

    def totals(self) -> tuple[int, float, int]:
        """How many files, their mean length, and the newest id."""
        count, length, newest = self._all("select count(*), avg(length), max(id) from entries")[0]
        return count, length or 1.0, newest or 0

    def faults(self) -> list[Finding]:
        """Errors other than conflicts, which readers report beside the memories concerned."""
        return [f for f in self.findings() if f.severity == ERROR and f.code != "conflict"]

    def findings(self) -> list[Finding]:
        """Files that could not be read whole, then disagreements between files."""
        faulty = self._all(
            "select findings from files where findings is not null order by file_path"
        )
        stored = [text for (text,) in faulty] + [rows.get_meta(self._connection, "disagreements")]
        return [finding for text in stored if text for finding in rows.findings_from(text)]

    def synced_at(self) -> str | None:
        return rows.get_meta(self._connection, "synced_at")  # type: ignore[no-any-return]
