"""A record that has a file of its own."""

import json
import os
import re
from typing import Any

from engram_py.importers.collector import Collector
from engram_py.importers.comments import take_comments
from engram_py.importers.sources import stem_of
from engram_py.importers.values import (
    body_with,
    known,
    line,
    moment,
    paths_in,
    status_from,
    topics_from,
)
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.paths import bare_path
from engram_py.model.prose import sections
from engram_py.store.header import split_frontmatter

# By folder.
TYPES = {
    "decisions": "decision",
    "attempts": "attempt",
    "verifications": "verification",
    "ideas": "idea",
    "sessions": "session",
    "inbox": "jot",
    "traps": "trap",
    "questions": "question",
}
_KINDS = {"session": "handoff", "jot": "idea"}
_CONFIDENCE = {"low": "tentative", "high": "confirmed"}
_EVIDENCE = {"assert": "command", "test": "command"}
_USED = (
    *("id", "slug", "type", "title", "status", "created_at", "agent", "branch", "commit", "tags"),
    *("outcome", "method", "expires_at", "privacy"),
)
# These values are written unquoted, whatever they hold.
_FREE_TEXT = r"""(?m)^((?:title|subject|[ -]+ref): +)([^"'\s].*)$"""


def read_record(collector: Collector, path: str, text: str, *, local: bool) -> None:
    opening, closing, rest = text.partition("\n---")
    quoted = re.sub(_FREE_TEXT, lambda m: m[1] + json.dumps(m[2], ensure_ascii=False), opening)
    header, body = split_frontmatter(quoted + closing + rest)
    if not header:
        raise UnreadableFile("frontmatter", "it has no frontmatter", hint="")
    fields = header.values
    old_type = line(fields.get("type")) or TYPES.get(os.path.basename(os.path.dirname(path)), "")
    kind = _KINDS.get(old_type, old_type) if old_type in TYPES.values() else "decision"
    old_id = line(fields.get("id")) or stem_of(path)
    status, notes = status_from(line(fields.get("status")))
    evidence, unplaced = _evidence(fields.get("evidence"))
    body, changes = take_comments(body, r"\s*status:")
    labelled = sections(body)
    cited = tuple(bare_path(text[5:]) for text in evidence if text.startswith("file:"))
    last_reason = re.search(r"(?m)^[^(\n]*\((.*)\) by ", changes[-1]) if changes else None
    reasons = {
        "Why not": last_reason[1] if last_reason and status == "rejected" else "",
        "Status changes": "; ".join(map(line, changes)),
    }
    leftover = {key: value for key, value in fields.items() if key not in _USED}
    memory = Memory(
        line(fields.get("title")),
        body_with(body, reasons, leftover | {"evidence": unplaced}),
        kind=kind,
        status=status,
        topics=topics_from(fields.get("tags"), old_type, kind),
        confidence=_CONFIDENCE.get(line(fields.get("confidence")), ""),
        paths=tuple(dict.fromkeys(paths_in(labelled.get("area / files", "")) + cited)),
        retry_unless=line(labelled.get("do not retry unless")),
        instead=line(labelled.get("safe approach")),
        outcome=known("outcome", fields.get("outcome")),
        method=known("method", fields.get("method")),
        next=line(labelled.get("next action")),
        evidence=evidence,
        expires=known("expires", fields.get("expires_at")),
        agent=line(fields.get("agent")),
        branch=line(fields.get("branch")),
        commit=line(fields.get("commit")),
        private=local or line(fields.get("privacy")) not in ("", "repo-safe"),
    )
    stated = moment(fields.get("created_at")) or moment(os.path.basename(path)[:10])
    collector.add(path, old_id, memory, stated, notes)
    collector.link(old_id, "supersedes", fields.get("supersedes"))
    collector.link(fields.get("superseded_by"), "supersedes", old_id)


def _evidence(listed: object) -> tuple[tuple[str, ...], list[Any]]:
    """What fits our types, and what does not."""
    fitting, unplaced = [], []
    for item in listed if isinstance(listed, list) else ():
        fields = item if isinstance(item, dict) else {}
        kind, ref = line(fields.get("type")), line(fields.get("ref"))
        kind = _EVIDENCE.get(kind, kind)
        if ref and kind in ("file", "command", "commit", "url"):
            fitting.append(f"{kind}:{ref}")
        else:
            unplaced.append(item)
    return tuple(fitting), unplaced
