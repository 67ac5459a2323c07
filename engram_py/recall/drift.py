"""Checking a memory's citations against the code as it now is."""

import os
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.citation import Citation, lines_of, parse_citation
from engram_py.model.entry import Cited, Entry
from engram_py.model.errors import UnreadableFile
from engram_py.store.folder import read_regular_file

_MOST_CHECKED = 20


def with_citations(repository: Repository, entry: Entry) -> Entry:
    cited = [c for text in entry.evidence if (c := parse_citation(text))][:_MOST_CHECKED]
    return entry._replace(citations=tuple(_checked(repository, c, entry.file_path) for c in cited))


def cited_lines(repository: Repository, path: str) -> list[str] | None:
    """None unless it is a regular file of the working tree; a link may lead anywhere."""
    inside = _inside(repository, path)
    with suppress(OSError, UnreadableFile):
        if inside:
            return lines_of(read_regular_file(repository.path(inside), limits.PAYLOAD_BYTES))
    return None


def _inside(repository: Repository, path: str) -> str | None:
    inside = "\0" not in path and repository.relative(os.path.realpath(repository.path(path)))
    return inside if inside and ".git" not in inside.lower().split("/") else None


def _checked(repository: Repository, citation: Citation, memory_file: str) -> Cited:
    if not _inside(repository, citation.path):
        return Cited(str(citation), "gone")
    if not citation.first and os.path.isdir(repository.path(citation.path)):
        return Cited(str(citation), "intact", citation.place)
    path: str | None = citation.path
    if not os.path.lexists(repository.path(citation.path)):
        from engram_py.git.file_history import renamed_to

        path = renamed_to(repository, citation.path)
    lines = cited_lines(repository, path) if path else None
    if path and lines is not None:
        there = citation._replace(path=path)
        found = there.found_in(lines)
        if not found and not citation.fingerprint:
            return Cited(str(citation), "gone")  # it names lines that the file does not have
        state = "changed" if not found else "intact" if found == citation else "moved"
        return Cited(str(citation), state, (found or there).place)
    from engram_py.git.file_history import likely_homes

    for home in (
        likely_homes(repository, citation.path, memory_file) if citation.fingerprint else ()
    ):
        lines = cited_lines(repository, home)
        if lines and (found := citation._replace(path=home).found_in(lines)):
            return Cited(str(citation), "moved", found.place)
    return Cited(str(citation), "gone")
