"""Tying a memory's paths and citations to the repository's files."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from engram_py.git.file_history import versions_of
from engram_py.git.objects import commit_of
from engram_py.git.repository import Repository
from engram_py.git.state import is_hash
from engram_py.model.citation import Citation, lines_of, parse_citation
from engram_py.model.conditions import Condition
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.shapes import EVIDENCE_TYPES
from engram_py.model.triggers import Trigger
from engram_py.recall.drift import cited_lines, with_citations
from engram_py.text.globs import fixed_part
from engram_py.text.lines import clip


def typed_evidence(evidence: tuple[str, ...]) -> tuple[str, ...]:
    tidied = []
    for cited in evidence:
        kind, _, value = cited.partition(":")
        if kind in ("http", "https"):
            kind, value = "url", cited
        if kind.lower() not in EVIDENCE_TYPES or not value.strip():
            raise EngramError(
                f"the evidence {clip(cited, 16)!r} has no type, or nothing after it",
                hint=f"Start it with one of: {', '.join(f'{t}:' for t in EVIDENCE_TYPES)}",
            )
        tidied.append(f"{kind.lower()}:{value.strip()}")
    return tuple(tidied)


def _stored_path(repository: Repository, start: str, path: str) -> str:
    if path == "!":
        raise EngramError("the path ! leaves nothing out", hint="Write it like !tests/**.")
    if path.startswith("!"):
        return f"!{_stored_path(repository, start, path[1:].lstrip())}"
    inside = repository.as_typed(path, start)
    if inside is None:
        raise EngramError(
            f"{clip(path, 80)} is outside the repository", hint="Give a path from its root."
        )
    if not inside:
        return "."
    return f"{inside}/" if path.endswith("/") else inside


def anchored(repository: Repository, start: str, draft: Memory) -> Memory:
    """Return the draft with paths relative to the root and citations fingerprinted."""
    evidence = typed_evidence(draft.evidence)
    if draft.personal and any(cited.startswith(("file:", "commit:")) for cited in evidence):
        raise EngramError(
            "a personal memory is read in every repository, so it cannot cite a file or a commit",
            hint="Give command: or url: evidence, or use --private.",
        )
    return draft._replace(
        paths=tuple(_stored_path(repository, start, path) for path in draft.paths),
        triggers=tuple(dict.fromkeys(_from_root(repository, start, t) for t in draft.triggers)),
        evidence=tuple(_pinned(repository, start, cited) for cited in evidence),
        retry_when=tuple(
            dict.fromkeys(stored_condition(repository, start, c) for c in draft.retry_when)
        ),
    )


def stored_condition(repository: Repository, start: str, written: str) -> str:
    condition = Condition.parse(written)
    if condition.type != "package":
        condition = condition._replace(subject=_stored_path(repository, start, condition.subject))
    return str(condition)


def _from_root(repository: Repository, start: str, written: str) -> str:
    def stored(glob: str) -> str:
        fixed = fixed_part(glob)
        if not fixed or not glob.startswith(fixed):
            return glob
        return _stored_path(repository, start, fixed) + glob.removeprefix(fixed)

    trigger = Trigger.parse(written)
    if trigger.type == "edit":
        trigger = trigger._replace(pattern=stored(trigger.pattern))
    if trigger.type and ":" in written:
        return str(trigger._replace(with_file=stored(trigger.with_file)))
    return written


def _pinned(repository: Repository, start: str, evidence: str) -> str:
    kind, _, value = evidence.partition(":")
    if kind == "file":
        value = re.sub(r"#L(\d+)(?:(-)L?(\d+))?$", r":\1\2\3", value)  # as a code host writes it
        return fingerprinted(repository, f"file:{_stored_path(repository, start, value)}")
    if kind == "commit" and not is_hash(value):
        # A name such as HEAD will mean another commit tomorrow.
        with suppress(EngramError):
            return f"commit:{commit_of(repository, value)[:12]}"
    return evidence


def fingerprinted(repository: Repository, evidence: str) -> str:
    """Return the evidence with a fingerprint, or unchanged if it cites no readable lines."""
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
    """Return the evidence with citations updated to the current lines, and warnings of guesses."""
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
    """Find the lines that replaced the cited ones, whose old line numbers may now be wrong."""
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
    """Whether a third of the old words remain; if not, the new lines are about something else."""
    return len(before & after) * 3 >= len(before)
