"""Bringing the cache up to date: only the files that differ from it are read and parsed."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from engram_py.cache import rows
from engram_py.cache.index import Delta, Source, as_blob, from_blob, path_of
from engram_py.git.awaited import keep_awaited
from engram_py.model.entry import answer_to
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.store.copies import Copies
from engram_py.store.folder import UNSETTLED, Folder

# Bounds the memory that a rebuild holds.
_BATCH = 2000


def _differing(stored: bytes | None, listing: list[str]) -> tuple[list[str], list[str]]:
    """The paths that may have changed, and those that are gone."""
    before = set(from_blob(stored)) if stored else set()
    doubtful = [path_of(line) for line in listing if line not in before or line[-1] == UNSETTLED]
    gone = {path_of(line) for line in before.difference(listing)}
    return doubtful, sorted(gone.difference(doubtful))


def contents_match(connection: sqlite3.Connection, source: Source, paths: list[str]) -> bool:
    return next(_changed(connection, source, paths), None) is None


def apply(connection: sqlite3.Connection, source: Source, listing: list[str]) -> Delta:
    """Bring the cache level with the source's listing. Call inside a write transaction."""
    doubtful, gone = _differing(rows.get_meta(connection, "listing"), listing)
    # The ids of the memories that were taken out and put in, by path.
    before: dict[str, int] = {}
    after: dict[str, int] = {}
    reassess = _remove(connection, gone, before)
    changed = _changed(connection, source, doubtful)
    vanished = set()
    while batch := list(islice(changed, _BATCH)):
        reassess |= _remove(connection, [path for path, _, _ in batch], before)
        vanished |= {path for path, _, content in batch if content is None}
        memories = _add(connection, batch)
        if isinstance(source, Folder):
            contents = {path: data for path, _, data in batch if isinstance(data, bytes)}
            Copies(source.repository).see(
                {m.file_path: contents[m.file_path] for m in memories if m.file_path in contents}
            )
        after |= {memory.file_path: memory.id for memory in memories}
        reassess = reassess or _affect_others(connection, memories)
    if reassess:
        _reassess(connection)
    if isinstance(source, Folder) and source.is_whole:
        awaited = connection.execute(
            "select distinct value from anchors where type = 'after' order by 1"
        )
        keep_awaited(source.repository, [command for (command,) in awaited])
    if vanished:
        listing = [line for line in listing if path_of(line) not in vanished]
    rows.set_meta(connection, "listing", as_blob(listing))
    rows.set_meta(connection, "synced_at", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
    return Delta(
        applied=tuple(sorted(after[path] for path in after.keys() - before.keys())),
        rolled_back=tuple(sorted(before[path] for path in before.keys() - after.keys())),
        updated=tuple(sorted(after[path] for path in after.keys() & before.keys())),
    )


# A path, its digest, and its content; None if it has gone since it was listed.
_Change = tuple[str, bytes, bytes | UnreadableFile | None]


def _storable(path: str) -> str:
    """Escape a file name that is not UTF-8, which SQLite cannot bind as text."""
    return path if path.isascii() else path.encode(errors="backslashreplace").decode()


def _changed(connection: sqlite3.Connection, source: Source, paths: list[str]) -> Iterator[_Change]:
    """Yield the files whose content differs from the cache. A changed stamp alone is no change."""
    query = (
        "select file_path, digest from files where file_path in (select value from json_each(?))"
    )
    known = dict(connection.execute(query, (json.dumps(list(map(_storable, paths))),)))
    for path in paths:
        if path.lower().endswith("/readme.md"):
            continue
        content: bytes | UnreadableFile | None
        try:
            content = source.read(path)
            digest = hashlib.blake2b(content, digest_size=16).digest()
        except UnreadableFile as error:
            content, digest = error, error.message.encode()
        except FileNotFoundError:
            content, digest = None, b""
        if digest != known.get(_storable(path)):
            yield path, digest, content


def _remove(connection: sqlite3.Connection, paths: list[str], removed: dict[str, int]) -> bool:
    """Delete the files' rows, and return whether any affected another memory's status."""
    chosen = "where file_path in (select value from json_each(?))"
    names = (json.dumps(list(map(_storable, paths))),)
    connection.execute(f"delete from files {chosen}", names)
    found = connection.execute(
        f"select row, file_path, id, standing from entries {chosen}", names
    ).fetchall()
    if found:
        rows.delete(connection, [row for row, *_ in found])
    removed |= {path: memory_id for _, path, memory_id, _ in found}
    return any(standing for *_, standing in found)


def _add(connection: sqlite3.Connection, batch: Iterable[_Change]) -> list[Memory]:
    from engram_py.store.parse import parse_file, unreadable

    memories, files = [], []
    for path, digest, content in batch:
        name = _storable(path)
        if isinstance(content, bytes):
            memory, findings = parse_file(name, content)
            if memory:
                memories.append(memory)
        elif content:
            findings = [unreadable(name, content)]
        else:
            continue
        files.append((name, digest, rows.findings_text(findings)))
    connection.executemany("insert into files values (?, ?, ?)", files)
    rows.insert(connection, memories)
    return memories


def _affect_others(connection: sqlite3.Connection, memories: list[Memory]) -> bool:
    """Whether any of the memories links, is linked to or shares an id."""
    if any(memory.links for memory in memories):
        return True
    query = """
        select 1 from json_each(?) as new
        where exists (select 1 from anchors where type = 'link' and key = cast(new.value as text))
           or (select count(*) from entries where id = new.value) > 1
    """
    ids = json.dumps([memory.id for memory in memories])
    return bool(connection.execute(query, (ids,)).fetchall())


def _reassess(connection: sqlite3.Connection) -> None:
    """Recompute the status of memories that link, are linked to or share an id.

    Every other memory has the status that its own file gives.
    """
    from engram_py.model.status import assess

    found = connection.execute("""
        select row, standing, title, iif(kind = 'change', body, ''), fields
        from entries join texts using (row)
        where row in (
            select row from entries where standing is not null
            union select row from anchors where type = 'link'
            union select row from entries where id in (
                select cast(key as integer) from anchors where type = 'link'
                union select id from entries group by id having count(*) > 1
            )
        )
    """).fetchall()
    memories = [rows.memory_from(*texts) for _, _, *texts in found]
    standings, findings = assess(memories)
    updates = []
    for (row, stored, *_), memory in zip(found, memories, strict=True):
        standing = standings[memory.file_path]
        if (text := json.dumps(standing)) != stored:
            updates.append((standing.status, standing.expires or memory.expires, text, row))
            if standing.status == "rejected":
                rows.mark_rejected(connection, row, memory)
            if memory.kind == "question":
                rows.set_answer(connection, row, answer_to(memory, standing))
    connection.executemany(
        "update entries set status = ?, expires = ?, standing = ? where row = ?", updates
    )
    rows.set_meta(connection, "disagreements", rows.findings_text(findings))
