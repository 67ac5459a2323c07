"""A memory's paths, `edit:` triggers and citations, as they should be after renames."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from engram_py.git.file_history import BulkWhereabouts
from engram_py.git.repository import Repository
from engram_py.model.citation import parse_citation
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.triggers import Trigger
from engram_py.recall.drift import with_citations
from engram_py.review.moved_paths import Location, MovedPaths
from engram_py.text.globs import bare_path, covers


class Place(NamedTuple):
    """One of a memory's paths or `edit:` triggers."""

    field: str
    written: str
    # What stands before the pattern: `!`, `edit:` or nothing.
    prefix: str
    pattern: str
    location: Location

    def moved_to(self, path: str) -> str:
        if self.field == "triggers":
            return str(Trigger.parse(self.written)._replace(pattern=path))
        return self.prefix + path


class Move(NamedTuple):
    field: str
    old: str
    new: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.old} is now {', '.join(self.new)}"


class Follower:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._paths = MovedPaths(repository)
        self.whereabouts = BulkWhereabouts(repository)

    def lost_places(self, memory: Memory) -> Iterator[Place]:
        """Yield paths and triggers whose files have gone, unless the new place is named too."""
        groups = [
            ("paths", "", {path: path for path in memory.places}),
            ("paths", "!", {path: path[1:] for path in memory.paths if path not in memory.places}),
            ("triggers", "edit:", _edit_patterns(memory)),
        ]
        for field, prefix, patterns in groups:
            for written, pattern in patterns.items():
                location = self._paths.locate(pattern, memory)
                is_named = all(_names(list(patterns.values()), new) for new in location.now)
                is_halfway = bare_path(pattern) in map(bare_path, location.now)
                if location.state != "intact" and not (is_halfway and is_named):
                    yield Place(field, written, prefix, pattern, location)

    def place_moves(self, memory: Memory) -> list[Move]:
        return [
            Move(place.field, place.written, tuple(map(place.moved_to, place.location.now)))
            for place in self.lost_places(memory)
            if place.location.state == "renamed"
        ]

    def citation_moves(self, entry: Entry) -> Iterator[Move]:
        """Yield the moved citations. Each keeps its fingerprint, so changed lines still show."""
        for text in entry.evidence:
            citation = parse_citation(text)
            if not citation or os.path.lexists(self._repository.path(citation.path)):
                continue
            location = self._paths.locate(citation.path, entry.memory)
            if location.state == "intact":
                continue
            if location.state == "renamed":
                citation = citation._replace(path=location.now[0])
            alone = entry._replace(standing=entry.standing._replace(evidence=(str(citation),)))
            [cited] = with_citations(self._repository, alone, self.whereabouts).citations
            if cited.state == "moved" and (found := parse_citation(f"file:{cited.now}")):
                citation = found._replace(fingerprint=citation.fingerprint)
            if citation != parse_citation(text):
                yield Move("evidence", text, (str(citation),))


def moved(memory: Memory, moves: list[Move]) -> Memory:
    def after(field: str) -> tuple[str, ...]:
        becomes = {move.old: move.new for move in moves if move.field == field}
        items = getattr(memory, field)
        return tuple(dict.fromkeys(new for old in items for new in becomes.get(old, [old])))

    return memory._replace(
        paths=after("paths"), triggers=after("triggers"), evidence=after("evidence")
    )


def _edit_patterns(memory: Memory) -> dict[str, str]:
    parsed = {written: Trigger.parse(written) for written in memory.triggers}
    return {written: t.pattern for written, t in parsed.items() if t.type == "edit"}


def _names(patterns: list[str], path: str) -> bool:
    return any(covers(pattern, bare_path(path)) for pattern in patterns)
