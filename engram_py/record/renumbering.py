"""Giving a file a new id, changing no other byte of it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import MEMORIES_DIR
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

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


def renumber(repository: Repository, start: str, file: str, refs: Sequence[str]) -> Renumbered:
    """`refs` are the files whose mentions of the old id mean this file.

    If no other file has that id, every mention does.
    """
    folder = Folder(repository)
    old_path, *referrers = (_in_store(folder, start, name) for name in (file, *refs))
    parent, _, name = old_path.rpartition("/")
    old_id = name[:DIGITS] if is_id(name[:DIGITS]) else ""
    slug = name[len(old_id) : -len(".md")].strip("_- ") or "memory"
    with writing(repository) as writer:
        referrers = list(dict.fromkeys(referrers + _sure_referrers(folder, old_id)))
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
    return Renumbered(new_id, new_path, old_path, list(rewritten)[1:])


def _sure_referrers(folder: Folder, old_id: str) -> list[str]:
    paths = folder.paths()
    if not old_id or sum(f"/{old_id}_" in path for path in paths) > 1:
        return []
    referrers = []
    for path in paths:
        with suppress(UnreadableFile):
            if int(old_id) in parse_memory(path, folder.read(path))[0].cited_ids:
                referrers.append(path)
    return referrers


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
