"""What the page's script is given. Only `html` is markup; the rest is shown as text."""

from collections import Counter, defaultdict
from typing import Any

from engram_py.model.citation import parse_citation
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.ids import date_of
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.prose import gist
from engram_py.model.text import inert
from engram_py.review.diff import Diff, Noted
from engram_py.review.overview import Overview
from engram_py.view.markdown import body_html

_AS_WRITTEN = (
    *("supersedes", "depends_on", "conflicts_with"),
    *("instead", "retry_unless", "next", "outcome", "method", "confidence", "paths"),
    *("triggers", "against", "fine", "pin"),
    *("author", "agent", "branch", "commit", "source", "file_path"),
)


def page_content(overview: Overview, base: str | None) -> Any:
    changes = defaultdict(list)
    for entry in reversed(overview.entries):
        if entry.kind == "change":
            changes[entry.memory.target].append(_change(entry))
    uses: Counter[int] = Counter()
    memories = []
    for entry in overview.entries:
        if entry.kind != "change":
            uses[entry.id] += 1
            # Files that share an id still each need an address.
            key = f"{entry.id}-{uses[entry.id]}" if uses[entry.id] > 1 else str(entry.id)
            memories.append(_memory(entry) | {"key": key, "changes": changes[entry.id]})
    return _as_inert(
        {
            "name": overview.name,
            "branch": overview.branch,
            "base": base,
            "memories": [{k: v for k, v in memory.items() if v} for memory in memories],
            "findings": [_finding(finding) for finding in overview.findings],
            "diff": _diff(overview.diff, overview.findings) if overview.diff else None,
        }
    )


def _memory(entry: Entry) -> dict[str, Any]:
    return {name: getattr(entry.memory, name) for name in _AS_WRITTEN} | {
        "id": entry.id,
        "title": entry.title,
        "kind": entry.kind,
        "status": entry.status,
        "hidden": entry.status in HIDDEN_STATUSES,
        "date": _day(entry),
        "topics": entry.topics,
        "gist": gist(entry.memory.body, 160),
        "html": body_html(entry.memory.body),
        "evidence": _evidence(entry),
        "expires": entry.expires,
        "conflict": entry.in_conflict,
        "superseded_by": entry.standing.superseded_by,
        "rivals": entry.standing.rivals,
        "opposes": entry.standing.opposes,
    }


def _evidence(entry: Entry) -> list[dict[str, Any]]:
    checked = {cited.evidence: cited for cited in entry.citations}
    shown = []
    for text in entry.evidence:
        citation, cited = parse_citation(text), checked.get(text)
        state = {"state": cited.state, "now": cited.now} if cited else {}
        shown.append({"text": citation.place if citation else text} | state)
    return shown


def _change(entry: Entry) -> dict[str, Any]:
    memory = entry.memory
    return {"date": _day(entry), "status": memory.status, "reason": memory.body.strip()}


def _finding(finding: Finding) -> dict[str, Any]:
    return finding.to_json() | {"message": finding.message[:1].upper() + finding.message[1:]}


def _diff(diff: Diff, known: list[Finding]) -> dict[str, Any]:
    present = {(finding.code, finding.ids) for finding in known}
    return {
        "added": _noted(diff.added),
        "changed": _noted(diff.changed),
        "removed": _noted(diff.removed),
        "touched": _noted(diff.touched),
        "conflicts": [_finding(f) for f in diff.conflicts if (f.code, f.ids) not in present],
    }


def _noted(items: list[Noted]) -> list[dict[str, Any]]:
    return [
        {"file_path": n.entry.file_path, "title": n.entry.title, "reason": n.reason, "was": n.was}
        for n in items
        if n.entry.kind != "change"
    ]


def _day(entry: Entry) -> str:
    day = date_of(entry.id)
    return day.isoformat() if day else ""


def _as_inert(value: Any) -> Any:
    """Direction overrides would let a title or a path read as something else."""
    if isinstance(value, dict):
        return {name: item if name == "html" else _as_inert(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_inert(item) for item in value]
    return inert(value) if isinstance(value, str) else value
