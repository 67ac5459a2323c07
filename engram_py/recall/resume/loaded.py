"""The learned rules that an agent's host has given it already."""

import os
import posixpath
import re

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.paths import lookup_keys
from engram_py.model.rule_places import PLACES, RULES_SOURCE, imported_paths, place_of
from engram_py.store.decoding import decode
from engram_py.store.folder import read_regular_file

# The files through which a host may be given another's rules: by a link, a copy or an import.
_MAIN_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
_ON_REQUEST = re.compile(r"(?m)^(?:trigger|inclusion): *[\"']?manual")


def loaded_rows(index: Index, repository: Repository | None, host: str) -> set[int]:
    """A rule that was frozen or pinned since says more than its file does, so it is not one.

    Without a repository, only the names of the files are looked at.
    """
    rows = index.rows_from(RULES_SOURCE)
    if not rows:
        return set()
    pinned = {anchor.row for anchor in index.anchors(["pin"])}
    sources = {
        row: entry.memory.source
        for row, entry in index.at(rows).items()
        if entry.status == "active" and row not in pinned
    }
    known_host = host if any(host in place.hosts for place in PLACES) else ""
    loaded = {path for path in set(sources.values()) if _is_loaded(repository, path, known_host)}
    return {row for row, source in sources.items() if source in loaded}


def _is_loaded(repository: Repository | None, source: str, host: str) -> bool:
    if repository is None:
        return _reads(host, source)
    text = _text(repository, source)
    if not text or _ON_REQUEST.search(text):
        return False
    if _reads(host, source):
        return True
    mains = [posixpath.join(key, name) for key in lookup_keys(source)[:-1] for name in _MAIN_FILES]
    waiting = [path for path in mains if _reads(host, path)]
    for path in waiting:
        given = _text(repository, path)
        if text in given:
            return True
        folder = posixpath.dirname(path)
        imports = {posixpath.normpath(posixpath.join(folder, p)) for p in imported_paths(given)}
        waiting += imports.difference(waiting)
    return False


def _reads(host: str, path: str) -> bool:
    found = place_of(path)
    hosts = found[0].hosts if found else ()
    return host in hosts if host else bool(hosts)


def _text(repository: Repository, path: str) -> str:
    """Empty if it cannot be read, or lies outside the repository."""
    real = os.path.realpath(repository.path(path))
    if not real.startswith(os.path.join(os.path.realpath(repository.root), "")):
        return ""
    try:
        return decode(read_regular_file(real, limits.FILE_BYTES))[0].strip()
    except (UnreadableFile, OSError):
        return ""
