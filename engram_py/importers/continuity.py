"""continuity's `.continuity/claims/`: one claim to a file."""

import os
from typing import Any

from engram_py.importers.collector import Collector
from engram_py.importers.sources import markdown_in, stem_of
from engram_py.importers.values import (
    body_with,
    items,
    known,
    line,
    moment,
    status_from,
    topics_from,
)
from engram_py.model.errors import UnreadableFile
from engram_py.model.kinds import KIND_OF_TYPE, is_failed_experiment
from engram_py.model.memory import Memory
from engram_py.store.header import split_frontmatter

_SHARED_KINDS = ("constraint", "question", "risk")
_USED = (
    *("schema", "id", "type", "title", "status", "confidence", "tags"),
    *("reason", "superseded_reason", "resolution"),
)


def is_store(folder: str) -> bool:
    claims = os.path.join(folder, "claims")
    if os.path.basename(folder) == ".continuity" or not os.path.isdir(claims):
        return os.path.isdir(claims)
    # A named project's folder has no telling name.
    for path in markdown_in(claims):
        if os.path.isfile(path) and not os.path.islink(path):
            with open(path, "rb") as file:
                return b"provenance:" in file.read(4096)
    return False


def read_store(collector: Collector, folder: str) -> None:
    claims: dict[str, tuple[str, dict[str, Any], str]] = {}

    def read(path: str, text: str) -> None:
        header, body = split_frontmatter(text)
        if not header:
            raise UnreadableFile("frontmatter", "it has no frontmatter", hint="")
        if line(header.values.get("schema")) not in ("", "1"):
            raise UnreadableFile(
                "newer-format", "its schema is newer than 1", hint="Upgrade engram."
            )
        old_id = line(header.values.get("id")) or stem_of(path)
        if old_id in claims:
            raise UnreadableFile(
                "duplicate-id", f"another claim has the id {old_id}", hint="Rename one."
            )
        claims[old_id] = path, header.values, body

    collector.read_each(markdown_in(os.path.join(folder, "claims")), read)
    frozen = {
        old_id for old_id, (_, fields, _) in claims.items() if fields.get("status") == "frozen"
    }
    # Why a claim replaced another is kept on the old one, and is wanted beside the new.
    why = {
        line(f.get("superseded_by")): line(f.get("superseded_reason"))
        for _, f, _ in claims.values()
    }
    for old_id, (path, fields, body) in claims.items():
        memory, notes = _memory(fields, body, frozen, why.get(old_id, ""))
        provenance = fields.get("provenance")
        created = provenance.get("created") if isinstance(provenance, dict) else None
        collector.add(path, old_id, memory, moment(created), notes)
        collector.link(old_id, "supersedes", fields.get("supersedes"))
        collector.link(fields.get("superseded_by"), "supersedes", old_id)
        collector.link(old_id, "depends_on", fields.get("depends_on"))
        collector.link(old_id, "conflicts_with", fields.get("conflicts_with"))


def _memory(
    fields: dict[str, Any], body: str, frozen: set[str], why: str
) -> tuple[Memory, list[str]]:
    old_type, stated = line(fields.get("type")) or "decision", line(fields.get("status"))
    title = line(fields.get("title")) or body.strip().partition("\n")[0].lstrip("# ")[:200]
    kind = old_type if old_type in _SHARED_KINDS else KIND_OF_TYPE.get(old_type, "decision")
    if is_failed_experiment(old_type, stated, f"{title} {body}"):
        kind = "attempt"
    if stated == "needs_review":
        # Parking is computed here. With nothing frozen to oppose, it still must not be in force.
        opposed = items(fields.get("conflicts_with")) + items(fields.get("supersedes"))
        stated = "active" if frozen.intersection(opposed) and kind != "handoff" else "proposed"
    status, notes = status_from(stated)
    reasons = {
        "Why not" if status == "rejected" else "Why": line(fields.get("reason")) or why,
        "Replaced another because": why if fields.get("reason") else "",
        "Superseded because": line(fields.get("superseded_reason")),
        "Resolution": line(fields.get("resolution")),
    }
    leftover = {key: value for key, value in fields.items() if key not in _USED}
    memory = Memory(
        title,
        body_with(body, reasons, leftover),
        kind=kind,
        status=status,
        topics=topics_from(fields.get("tags"), old_type, kind),
        confidence=known("confidence", fields.get("confidence")) or "tentative",
        next=title if kind == "handoff" else "",
    )
    return memory, notes
