"""What the page's script is given. Only `html` is markup; the rest is shown as text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from engram_py.model.citation import parse_citation
from engram_py.model.entry import Entry, answer_to
from engram_py.model.fields import GIVEN_FIELDS, as_text, label_of
from engram_py.model.finding import Finding
from engram_py.model.ids import date_of
from engram_py.model.memory import ADVICE_FIELDS, HIDDEN_STATUSES
from engram_py.model.prose import gist
from engram_py.model.triggers import readable
from engram_py.review.diff import Diff, Noted
from engram_py.review.overview import Overview
from engram_py.text.lines import inert
from engram_py.view.findings import shown_finding
from engram_py.view.links import Links
from engram_py.view.markdown import body_html
from engram_py.view.markup import without_markup

# The page's script lays these out itself. Advice, and every other given field, gets a plain row.
_LAID_OUT = (
    *("status", "topics", "evidence", "expires", "supersedes", "depends_on", "conflicts_with"),
    *("instead", "next", "outcome", "method", "confidence", "paths"),
    *("triggers", "against", "fine", "pin", "retry_when"),
    *("author", "agent", "branch", "commit", "source", "quote", "file_path"),
)
_OTHERS = [name for name in GIVEN_FIELDS if name not in (*_LAID_OUT, *ADVICE_FIELDS)]
# Those of alerts, tasks and footnotes, which say nothing in a gist.
_MARKERS = re.compile(r"^> ?\[![A-Z]+\]\n|(?<=[-*] )\[[ xX]\] |^\[\^\S+\]:.*|\[\^\d+\]", re.M)


def page_content(overview: Overview, base: str | None) -> Any:
    changes = defaultdict(list)
    for entry in reversed(overview.entries):
        if entry.kind == "change":
            changes[entry.memory.target].append(_change(entry))
    by_key = _by_key(overview.entries)
    links = Links(by_key)
    numbers = {entry.file_path: number for number, entry in enumerate(overview.entries)}
    memories = [
        _memory(key, entry, links)
        | {"key": key, "changes": changes[entry.id], "document": numbers[entry.file_path]}
        for key, entry in by_key.items()
    ]
    findings = {
        name: [shown_finding(finding, by_key) for finding in listed]
        for name, listed in _findings(overview).items()
    }
    shown = {
        "name": overview.name,
        "branch": overview.branch,
        "base": base,
        "memories": [{k: v for k, v in memory.items() if v} for memory in memories],
        "check_fails": bool(overview.check_failures),
        "diff": _diff(overview.diff) if overview.diff else None,
    }
    return _as_inert(shown | findings) | {"search": overview.search}


def _by_key(entries: list[Entry]) -> dict[str, Entry]:
    """A key is the id, except that files which share an id still each need an address."""
    uses: Counter[int] = Counter()
    by_key = {}
    for entry in entries:
        if entry.kind != "change":
            uses[entry.id] += 1
            suffix = f"-{uses[entry.id]}" if uses[entry.id] > 1 else ""
            by_key[f"{entry.id}{suffix}"] = entry
    return by_key


def _findings(overview: Overview) -> dict[str, list[Finding]]:
    """Each once, under the first heading that has it."""
    present = {(finding.code, finding.ids) for finding in overview.findings}
    after_merge = overview.diff.conflicts if overview.diff else []
    coming = [f for f in after_merge if (f.code, f.ids) not in present]
    shown = present | {(finding.code, finding.ids) for finding in coming}
    return {
        "findings": overview.findings,
        "coming": coming,
        "failures": [f for f in overview.check_failures if (f.code, f.ids) not in shown],
    }


def _memory(key: str, entry: Entry, links: Links) -> dict[str, Any]:
    return {name: getattr(entry.memory, name) for name in _LAID_OUT} | {
        "advice": _rows(entry, ADVICE_FIELDS),
        "others": _rows(entry, _OTHERS),
        "id": entry.id,
        "title": entry.title,
        "kind": entry.kind,
        "status": entry.status,
        "hidden": entry.status in HIDDEN_STATUSES,
        "date": _day(entry),
        "topics": entry.topics,
        "triggers": [readable(trigger) for trigger in entry.memory.triggers],
        "gist": gist(_MARKERS.sub("", without_markup(entry.memory.body)), 160),
        "html": body_html(entry.memory.body, partial(links.key_for, entry), key),
        "answer": answer_to(entry.memory, entry.standing),
        "evidence": _evidence(entry),
        "expires": entry.expires,
        "retry_notice": entry.retry_notice,
        "conflict": entry.in_conflict,
        "superseded_by": entry.standing.superseded_by,
        "rivals": entry.standing.rivals,
        "opposes": entry.standing.opposes,
    }


def _rows(entry: Entry, names: Sequence[str]) -> list[tuple[str, str]]:
    values = {name: getattr(entry.memory, name) for name in names}
    return [(label_of(name), as_text(value)) for name, value in values.items() if value]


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
    reason = memory.body.strip()
    return {"id": entry.id, "date": _day(entry), "status": memory.status, "reason": reason}


def _diff(diff: Diff) -> dict[str, Any]:
    return {
        "added": _noted(diff.added),
        "changed": _noted(diff.changed),
        "removed": _noted(diff.removed),
        "touched": _noted(diff.touched),
    }


def _noted(items: list[Noted]) -> list[dict[str, Any]]:
    return [
        {
            "file_path": noted.entry.file_path,
            "title": noted.entry.title,
            "reason": without_markup(noted.reason),
            "was": noted.was,
            "frozen": "frozen" in (noted.entry.status, noted.was),
        }
        for noted in items
        if noted.entry.kind != "change"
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
