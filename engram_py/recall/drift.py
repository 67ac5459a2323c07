"""Checking a memory's citations against the code as it now is."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.citation import Citation, lines_of, parse_citation
from engram_py.model.entry import Cited, Entry
from engram_py.model.errors import UnreadableFile
from engram_py.store.decoding import decode, without_paste_marks
from engram_py.store.folder import read_regular_file
from engram_py.store.sparse import is_left_out

if TYPE_CHECKING:
    from engram_py.git.file_history import Whereabouts

_MOST_CHECKED = 20


def with_citations(
    repository: Repository, entry: Entry, whereabouts: "Whereabouts | None" = None
) -> Entry:
    """Return the entry with its citations checked. Share one `whereabouts` across many calls."""
    cited = [c for text in entry.evidence if (c := parse_citation(text))][:_MOST_CHECKED]
    checked = [_checked(repository, c, entry.file_path, whereabouts) for c in cited]
    return entry._replace(citations=tuple(checked))


def cited_lines(repository: Repository, path: str) -> list[str] | None:
    data = working_bytes(repository, path)
    return None if data is None else lines_of(data)


def working_text(repository: Repository, path: str) -> str | None:
    data = working_bytes(repository, path)
    with suppress(UnreadableFile):
        return None if data is None else without_paste_marks(decode(data)[0])
    return None


def working_bytes(repository: Repository, path: str) -> bytes | None:
    """Read a regular file inside the working tree, else None: a symlink may lead anywhere."""
    inside = _inside(repository, path)
    with suppress(UnreadableFile), logged(repository, "reading cited lines", OSError):
        if inside:
            return read_regular_file(repository.path(inside), limits.PAYLOAD_BYTES)
    return None


def _inside(repository: Repository, path: str) -> str | None:
    if "\0" in path:
        return None
    inside = repository.relative(os.path.realpath(repository.path(path)))
    return inside if inside and ".git" not in inside.lower().split("/") else None


def _checked(
    repository: Repository, citation: Citation, memory_file: str, whereabouts: "Whereabouts | None"
) -> Cited:
    if not _inside(repository, citation.path):
        return Cited(str(citation), "gone")
    # What is not checked out cannot have been edited here, and may not even have been fetched.
    is_folder = not citation.first and os.path.isdir(repository.path(citation.path))
    if is_folder or is_left_out(repository, citation.path):
        return Cited(str(citation), "intact", citation.place)
    if cited := _compared(repository, citation, citation.path):
        return cited
    # Git is the last resort, since running it costs as much as a query.
    from engram_py.git.file_history import Whereabouts

    return _followed(whereabouts or Whereabouts(repository), citation, memory_file)


def _compared(repository: Repository, citation: Citation, path: str) -> Cited | None:
    """Check the citation against the file at `path`; None if that cannot be read."""
    lines = cited_lines(repository, path)
    if lines is None:
        return None
    there = citation._replace(path=path)
    found = there.found_in(lines)
    if found:
        return Cited(str(citation), "intact" if found == citation else "moved", found.place)
    if citation.fingerprint:
        return Cited(str(citation), "changed", there.place)
    return Cited(str(citation), "gone")  # it names lines that the file does not have


def _followed(whereabouts: "Whereabouts", citation: Citation, memory_file: str) -> Cited:
    repository = whereabouts.repository
    if not os.path.lexists(repository.path(citation.path)):
        renamed = whereabouts.renamed_to(citation.path)
        if renamed and (cited := _compared(repository, citation, renamed)):
            return cited
    if citation.fingerprint:
        for home in whereabouts.likely_homes(citation.path, memory_file):
            lines = cited_lines(repository, home)
            if lines and (found := citation._replace(path=home).found_in(lines)):
                return Cited(str(citation), "moved", found.place)
    return Cited(str(citation), "gone")
