"""Fingerprinting the lines that a memory cites."""

import os
from collections.abc import Sequence

from engram_py.git.repository import Repository
from engram_py.model.citation import parse_citation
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


def renewed(repository: Repository, entry: Entry) -> tuple[str, ...]:
    """The memory's evidence, with each citation where its lines now are, and as they now are."""
    now = {cited.evidence: cited for cited in with_citations(repository, entry).citations}
    evidence = []
    for text in entry.evidence:
        cited = now.get(str(parse_citation(text)))
        fresh = fingerprinted(repository, f"file:{cited.now}") if cited and cited.now else text
        if cited and (not cited.now or unreadable_citations(repository, [fresh])):
            raise EngramError(
                f"{cited.place} is gone, so it cannot be cited again",
                hint="Give all the evidence anew with --evidence, or mark the memory stale.",
            )
        evidence.append(fresh)
    return tuple(evidence)
