"""Fingerprinting the lines that a memory cites."""

import os
import re
from collections.abc import Sequence

from engram_py.git.file_history import versions_of
from engram_py.git.repository import Repository
from engram_py.model.citation import Citation, lines_of, parse_citation
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.recall.drift import cited_lines, with_citations


def fingerprinted(repository: Repository, evidence: str) -> str:
    """Unchanged if it cites no lines that can be read."""
    citation = parse_citation(evidence)
    lines = cited_lines(repository, citation.path) if citation else None
    fresh = citation.taken_from(lines) if citation and lines is not None else None
    return str(fresh) if fresh else evidence


def unreadable_citations(repository: Repository, evidence: Sequence[str]) -> list[str]:
    return [
        f"{citation.place} is not there to read, so it is cited without a fingerprint."
        for citation in filter(None, map(parse_citation, evidence))
        if not citation.fingerprint and not os.path.isdir(repository.path(citation.path))
    ]


def renewed(repository: Repository, entry: Entry) -> tuple[tuple[str, ...], list[str]]:
    """The memory's evidence with each citation as its lines now are; and what was guessed."""
    now = {cited.evidence: cited for cited in with_citations(repository, entry).citations}
    evidence = []
    guesses: list[str] = []
    for text in entry.evidence:
        citation = parse_citation(text)
        cited = now.get(str(citation))
        if citation is None or cited is None:
            evidence.append(text)
            continue
        there = parse_citation(f"file:{cited.now}") if cited.now else None
        if there and cited.state == "changed" and citation.first:
            there = _successor(repository, citation, there.path, guesses)
        fresh = there and fingerprinted(repository, str(there))
        if not fresh or unreadable_citations(repository, [fresh]):
            raise EngramError(
                f"{cited.place} is gone, so it cannot be cited again",
                hint="Give all the evidence anew with --evidence, or mark the memory stale.",
            )
        evidence.append(fresh)
    return tuple(evidence), guesses


def _successor(
    repository: Repository, citation: Citation, path: str, guesses: list[str]
) -> Citation | None:
    """The lines that stand in place of the cited ones. Their old numbers may mean anything now."""
    lines = cited_lines(repository, path) or []
    for old in map(lines_of, versions_of(repository, citation.path)):
        if was := citation.found_in(old):
            followed = was.followed(old, lines)
            if followed and _resembles(_words(was, old), _words(followed, lines)):
                return followed._replace(path=path)
            return None
    guesses.append(
        f"git never held the lines cited as {citation.place}, so the same numbers are kept. "
        "If the lines have moved, give --evidence."
    )
    return citation._replace(path=path) if any(lines[citation.first - 1 : citation.last]) else None


def _words(citation: Citation, lines: Sequence[str]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(lines[citation.first - 1 : citation.last])))


def _resembles(before: set[str], after: set[str]) -> bool:
    """What took the place of the cited lines may be about something else altogether."""
    return len(before & after) * 3 >= len(before)
