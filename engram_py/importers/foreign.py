"""What the readers of other memory systems share."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from engram_py.git.repository import Repository
from engram_py.importers.draft import Batch, Draft, Link, LinkField, Skipped
from engram_py.importers.sources import linked_part, read_text, source_name, walk
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import coerce, tidy_body
from engram_py.model.memory import Memory
from engram_py.model.prose import IMPORT_FOOTER

Progress = Callable[[int, int], None] | None
_STATUSES = {
    **dict.fromkeys(("answered", "closed", "done", "completed"), "resolved"),
    **dict.fromkeys(("invalidated", "quarantined"), "stale"),
}


class Collector:
    """Gathers one store's records, which name each other by their own ids."""

    def __init__(self, repository: Repository, progress: Progress) -> None:
        self._repository = repository
        self._progress = progress
        self.drafts: list[Draft] = []
        self._skipped: list[Skipped] = []
        self._links: list[tuple[str, LinkField, str]] = []

    def read_each(self, paths: Iterable[str], read: Callable[[str, str], None]) -> None:
        """`read` gets each path and its text. A file that it refuses is skipped."""
        listed = sorted(paths)
        for done, path in enumerate(listed, 1):
            try:
                if linked_part(self._repository, path):
                    raise UnreadableFile("not-a-file", "a symlink", hint="Import the real file.")
                read(path, read_text(path)[0])
            except EngramError as error:
                self.skip(path, error.message, error.hint)
            if self._progress:
                self._progress(done, len(listed))

    def skip(self, path: str, reason: str, hint: str = "") -> None:
        self._skipped.append(Skipped(source_name(self._repository, path), reason, hint))

    def add(
        self, path: str, old_id: str, memory: Memory, stated: date | None, notes: Iterable[str] = ()
    ) -> None:
        memory = memory._replace(
            title=line(memory.title) or old_id,
            body=tidy_body(memory.body),
            source=source_name(self._repository, path),
            source_id=line(old_id),
        )
        self.drafts.append(Draft(memory, stated, tuple(notes)))

    def link(self, holders: object, field: LinkField, others: object) -> None:
        """Each side is an id, a list of ids, or nothing."""
        self._links += [(h, field, other) for h in items(holders) for other in items(others)]

    def chain_handoffs(self) -> None:
        """Each branch's session supersedes the one before, as a handoff here does."""
        latest: dict[str, int] = {}
        handoffs = [n for n, draft in enumerate(self.drafts) if draft.memory.kind == "handoff"]
        for number in sorted(handoffs, key=lambda n: (str(self.drafts[n].stated), n)):
            memory = self.drafts[number].memory
            if not memory.next and memory.branch in latest:
                # A session that left nothing to do must not hide the last one that did.
                over = memory._replace(status=memory.status or "resolved")
                self.drafts[number] = self.drafts[number]._replace(memory=over)
                continue
            if memory.branch in latest:
                earlier = self.drafts[latest[memory.branch]]
                self.link(memory.source_id, "supersedes", earlier.memory.source_id)
                if earlier.memory.private and not memory.private:  # which no shared file may cite
                    ended = earlier.memory._replace(status="superseded")
                    self.drafts[latest[memory.branch]] = earlier._replace(memory=ended)
            latest[memory.branch] = number

    def batch(self) -> Batch:
        origins = {draft.memory.source_id: draft.origin for draft in self.drafts}
        links = [
            Link(origins[holder], field, origins[other])
            for holder, field, other in self._links
            if holder in origins and other in origins
        ]
        return Batch(self.drafts, links, self._skipped)


def markdown_in(folder: str) -> Iterator[str]:
    found = walk(folder) if os.path.isdir(folder) else ()
    return (
        p for p in found if p.lower().endswith(".md") and os.path.basename(p).lower() != "readme.md"
    )


def line(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) and value not in ("null", "~") else ""


def items(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(line, value if isinstance(value, list | tuple) else [value])))


def moment(value: object) -> date | None:
    text = line(value)
    with suppress(ValueError):
        return (
            date.fromisoformat(text)
            if len(text) == len("YYYY-MM-DD")
            else datetime.fromisoformat(text)
        )
    return None


def known(field: str, value: object) -> str:
    """The value as our field holds it; empty if it has no place there."""
    with suppress(EngramError):
        return str(coerce(field, line(value))) if line(value) else ""
    return ""


def status_from(stated: str) -> tuple[str, list[str]]:
    """Our status, and a note if it had to be assumed."""
    status = _STATUSES.get(stated.lower()) or known("status", stated)
    notes = [f"the status {stated!r} is unknown, and is taken as active"] * bool(
        stated and not status
    )
    return "" if status == "active" else status, notes


def paths_in(text: str) -> tuple[str, ...]:
    """The words that name a file or a folder."""
    words = (word.strip("`'\"()").rstrip(".") for word in re.split(r"[\s,;]+", text))
    named = (w for w in words if re.fullmatch(r"[\w.*-]+(?:/[\w.*-]*)+|[\w-]{2,}\.[a-z]{1,5}", w))
    return tuple(dict.fromkeys(path for path in named if ".." not in path))


def body_with(body: str, labelled: Mapping[str, str], leftover: Mapping[str, Any]) -> str:
    """The body, then reasons under labels, then every field that has no place of its own."""
    kept = [f"{key}: {text}" for key, value in leftover.items() if (text := _flat(value))]
    parts = [
        body.strip("\n"),
        *(f"**{label}:** {text}" for label, text in labelled.items() if text),
    ]
    if kept:
        parts.append(IMPORT_FOOTER + "; ".join(kept))
    return "\n\n".join(filter(None, parts))


def _flat(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {text}" for key, inner in value.items() if (text := _flat(inner)))
    return ", ".join(filter(None, map(_flat, value))) if isinstance(value, list) else line(value)
