"""What an import did, or would do."""

from typing import Any, NamedTuple

from engram_py.importers.draft import Skipped
from engram_py.model.ids import date_of
from engram_py.model.memory import Memory


class Note(NamedTuple):
    source: str
    message: str


class ImportReport(NamedTuple):
    added: list[Memory]
    updated: list[Memory]
    unchanged: list[Memory]
    skipped: list[Skipped]
    notes: list[Note]
    dry_run: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "dry_run": self.dry_run,
            "added": [_brief(memory) for memory in self.added],
            "updated": [_brief(memory) for memory in self.updated],
            "unchanged": [_brief(memory) for memory in self.unchanged],
            "skipped": [{**s._asdict(), "hint": s.hint or None} for s in self.skipped],
            "notes": [note._asdict() for note in self.notes],
        }


def _brief(memory: Memory) -> dict[str, Any]:
    day = date_of(memory.id)
    return {
        "id": memory.id,
        "title": memory.title,
        "status": memory.status or "active",
        "date": day.isoformat() if day else None,
        "supersedes": list(memory.supersedes),
        "kind": memory.kind,
        "private": memory.private,
        "file_path": memory.file_path,
        "source": memory.source,
        "source_id": memory.source_id,
    }
