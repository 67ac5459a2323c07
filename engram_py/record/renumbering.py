"""Giving a file a new id, changing no other byte of it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.git.file_history import there_at, there_when_added, who_added
from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.store.decoding import encoding_of
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_memory
from engram_py.store.writer import writing

_HEADER = re.compile(r"\A\s*---.*?^(?:---|\.\.\.)", re.DOTALL | re.MULTILINE)
_ID_LINE = re.compile(r"""^([ \t]*["']?id["']?[ \t]*:[ \t]*)[^\r\n]*""", re.MULTILINE | re.I)


class Renumbered(NamedTuple):
    id: int
    file_path: str
    old_file_path: str
    updated: list[str]
    # Files that mention the old id, and so now mean the file that kept it.
    left: list[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


def renumber(repository: Repository, start: str, file: str, refs: Sequence[str]) -> Renumbered:
    """`refs` are the files whose mentions of the old id mean this file.

    Without them, those are taken that can be told to mean it.
    """
    folder = Folder(repository)
    old_path, *referrers = (_in_store(folder, start, name) for name in (file, *refs))
    parent, _, name = old_path.rpartition("/")
    old_id = name[:DIGITS] if is_id(name[:DIGITS]) else ""
    slug = name[len(old_id) : -len(".md")].strip("_- ") or "memory"
    with writing(repository) as writer:
        mentions = _mentions(folder, old_id)
        twins = [p for p in folder.paths() if old_id and f"/{old_id}_" in p and p != old_path]
        if not twins or not referrers:
            referrers += [m.file_path for m in mentions if _means(folder, m, old_path, twins)]
        left = [m.file_path for m in mentions if m.file_path not in (old_path, *referrers)]
        [new_id] = writer.issue_ids(1)
        new_path = f"{parent}/{new_id}_{slug}.md"
        rewritten = {}
        for path in (old_path, *(r for r in referrers if r != old_path)):
            try:
                if path == old_path:
                    data = _rewrite(folder.read(path), _ID_LINE, rf"\g<1>{new_id}", 1)
                    parse_memory(new_path, data)
                    rewritten[new_path] = data
                else:
                    rewritten[path] = _redirected(path, folder.read(path), old_id, new_id)
            except UnreadableFile as error:
                raise EngramError(
                    f"{path}:{error.line}: {error.message}", hint=error.hint
                ) from None
        # The old file goes last, so an interruption leaves a spare copy and never none.
        writer.put_all(rewritten)
        writer.remove(old_path)
    return Renumbered(new_id, new_path, old_path, list(rewritten)[1:], left)


def _readable(folder: Folder, paths: Sequence[str]) -> list[Memory]:
    memories = []
    for path in paths:
        with suppress(UnreadableFile):
            memories.append(parse_memory(path, folder.read(path))[0])
    return memories


def _mentions(folder: Folder, old_id: str) -> list[Memory]:
    memories = _readable(folder, folder.paths()) if old_id else []
    return [memory for memory in memories if int(old_id) in memory.cited_ids]


def _means(folder: Folder, referrer: Memory, path: str, twins: list[str]) -> bool:
    """Whether it surely means the file at `path`, and none of the others that have its id."""
    if not twins:
        return True
    repository, holders = folder.repository, _readable(folder, [path, *twins])

    def telling() -> Iterator[list[str]]:
        about = referrer.title.partition(": ")[2] if referrer.kind == "change" else None
        yield [m.file_path for m in holders if m.title == about]  # a change repeats the title
        yield there_when_added(repository, referrer.file_path, [path, *twins])
        if there_at(repository, referrer.commit, [path, *twins])[1:]:
            return  # its writer could see both
        # After a rebase both were there. It was written unaware of the other, beside its own.
        yield [m.file_path for m in holders if m.branch and m.branch == referrer.branch]
        author = who_added(repository, referrer.file_path)
        yield [p for p in (path, *twins) if author and who_added(repository, p) == author]

    return next((paths for paths in telling() if len(paths) == 1), None) == [path]


def _in_store(folder: Folder, start: str, name: str) -> str:
    repository = folder.repository
    places = (start, repository.root, repository.path(MEMORIES_DIR))
    for path in (os.path.join(place, name) for place in places):
        parent = os.path.realpath(os.path.dirname(path))
        for store in (MEMORIES_DIR, folder.private_dir):
            inside = parent == os.path.normpath(repository.path(store))
            if inside and name.lower().endswith(".md") and os.path.lexists(path):
                return f"{store}/{os.path.basename(path)}"
    raise EngramError(f"{name} is not a memory file", hint=f"Name a file in {MEMORIES_DIR}/.")


def _redirected(path: str, data: bytes, old_id: str, new_id: int) -> bytes:
    if not old_id or int(old_id) not in parse_memory(path, data)[0].cited_ids:
        raise EngramError(f"{path} does not refer to that file", hint="Leave it out of --refs.")
    # A referrer may itself be the other file with the old id.
    mention = re.compile(rf"{_ID_LINE.pattern}|(?P<old>\b{old_id}\b)", _ID_LINE.flags)
    return _rewrite(data, mention, lambda found: str(new_id) if found["old"] else found[0], 0)


def _rewrite(data: bytes, pattern: re.Pattern[str], replacement: Any, count: int) -> bytes:
    encoding = encoding_of(data)
    text = data.decode(encoding, errors="replace")
    return _HEADER.sub(lambda head: pattern.sub(replacement, head[0], count), text).encode(encoding)
