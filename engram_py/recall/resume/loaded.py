"""The learned rules that an agent's host has given it already."""

import posixpath

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.model.rule_places import (
    PLACES,
    RULES_SOURCE,
    imported_paths,
    is_on_request,
    place_of,
)
from engram_py.recall.drift import working_text
from engram_py.text.globs import lookup_keys

# The files through which a host may be given another's rules: by a link, a copy or an import.
_MAIN_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")


def loaded_rows(index: Index, repository: Repository | None, host: str) -> set[int]:
    """Return rows of rules the host loads itself, except frozen or pinned ones, which say more.

    Without a repository, only the names of the files are looked at.
    """
    rows = index.rows_from(RULES_SOURCE)
    if not rows:
        return set()
    from engram_py.hosts import likely_host

    pinned = {anchor.row for anchor in index.anchors(["pin"])}
    sources = {
        row: entry.memory.source
        for row, entry in index.at(rows).items()
        if entry.status == "active" and row not in pinned
    }
    host = host or (likely_host(repository.root) if repository else "")
    known_host = host if any(host in place.hosts for place in PLACES) else ""
    loaded = {path for path in set(sources.values()) if _is_loaded(repository, path, known_host)}
    return {row for row, source in sources.items() if source in loaded}


def _is_loaded(repository: Repository | None, source: str, host: str) -> bool:
    if repository is None:
        return _reads(host, source)
    text = _text(repository, source)
    if not text or is_on_request(source, text):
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
    return (working_text(repository, path) or "").strip()
