"""Which system a path belongs to."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.importers import beads, claude_memory, cline, continuity, memory_trail, mulch, serena
from engram_py.importers import breadcrumbs as breadcrumbs
from engram_py.importers.collector import Collector
from engram_py.importers.sources import linked_part


class System(NamedTuple):
    # What `--as` calls it.
    format: str
    name: str
    # Where it is, from the folders above it.
    usual_folders: tuple[str, ...]
    is_store: Callable[[str], bool]
    read_store: Callable[[Collector, str], None]


class Store(NamedTuple):
    system: System
    path: str


SYSTEMS = (
    System(
        "breadcrumbs",
        "Breadcrumbs",
        (".project-memory",),
        breadcrumbs.is_store,
        breadcrumbs.read_store,
    ),
    System(
        "continuity", "continuity", (".continuity",), continuity.is_store, continuity.read_store
    ),
    System(
        "memory-trail", "Memory Trail", ("docs",), memory_trail.is_store, memory_trail.read_store
    ),
    System("mulch", "Mulch", (".mulch",), mulch.is_store, mulch.read_store),
    System("beads", "beads", (".beads",), beads.is_store, beads.read_store),
    System(
        "serena", "Serena", (".serena/memories", "memories"), serena.is_store, serena.read_store
    ),
    System(
        "cline", "Cline", (*cline.FOLDERS, "docs/memory-bank"), cline.is_store, cline.read_store
    ),
    System(
        "claude",
        "Claude Code",
        ("memory", ".claude/memory"),
        claude_memory.is_store,
        claude_memory.read_store,
    ),
)
_USUAL_ADR_FOLDERS = (
    *("docs/adr", "docs/adrs", "doc/adr", "adr", "docs/decisions", "decisions"),
    *("docs/architecture/decisions", "doc/architecture/decisions"),
)
_DEEPEST_RECORD = 4


def stores_at(repository: Repository, path: str) -> list[Store]:
    """The stores that `path` is, or holds in their usual places."""
    stores = []
    for system in SYSTEMS:
        usual = (os.path.join(path, *name.split("/")) for name in system.usual_folders)
        stores += [
            Store(system, folder)
            for folder in (path, *usual)
            if not linked_part(repository, folder) and system.is_store(folder)
        ]
    return stores


def stores_around(repository: Repository, path: str) -> list[Store]:
    """Return the nearest stores that contain `path`, within the repository and below home."""
    folder = path
    for _ in range(_DEEPEST_RECORD):
        if folder == repository.root:
            break
        folder, part = os.path.split(folder)
        if folder == os.path.realpath(os.path.expanduser("~")):
            break
        # Memory Trail shares its folder with any other docs.
        in_trail = part in ("sessions", memory_trail.DECISIONS)
        systems = (system for system in SYSTEMS if in_trail or system.format != "memory-trail")
        if found := [Store(system, folder) for system in systems if system.is_store(folder)]:
            return found
    return []


def importable(repository: Repository) -> Iterator[tuple[str, str]]:
    """What this repository could import: each system's name, and the path from the root."""
    for system, folder in stores_at(repository, repository.root):
        name = f"{system.name} records"
        if system.format == "beads" and not beads.has_memories(folder):
            name = f"beads, whose memories need `{beads.EXPORT_COMMAND}` first"
        yield name, repository.relative(folder) or "."
    for folder in record_folders_in(repository.root):
        yield "decision records", folder


def record_folders_in(path: str) -> list[str]:
    return [folder for folder in _USUAL_ADR_FOLDERS if os.path.isdir(os.path.join(path, folder))]
