"""Which system a path belongs to."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.importers import continuity, memory_trail
from engram_py.importers.breadcrumbs import reader as breadcrumbs
from engram_py.importers.foreign import Collector


class System(NamedTuple):
    name: str
    usual_folder: str
    is_store: Callable[[str], bool]
    read_store: Callable[[Collector, str], None]


SYSTEMS = (
    System("Breadcrumbs", ".project-memory", breadcrumbs.is_store, breadcrumbs.read_store),
    System("continuity", ".continuity", continuity.is_store, continuity.read_store),
    System("Memory Trail", "docs", memory_trail.is_store, memory_trail.read_store),
)
_USUAL_ADR_FOLDERS = (
    *("docs/adr", "docs/adrs", "doc/adr", "adr", "docs/decisions", "decisions"),
    *("docs/architecture/decisions", "doc/architecture/decisions"),
)
_DEEPEST_RECORD = 3


def stores_at(path: str) -> list[tuple[System, str]]:
    """The stores that `path` is, or holds in their usual places."""
    return [
        (system, folder)
        for system in SYSTEMS
        for folder in (path, os.path.join(path, system.usual_folder))
        if not os.path.islink(folder) and system.is_store(folder)
    ]


def store_around(path: str) -> tuple[System, str] | None:
    folder = path
    for _ in range(_DEEPEST_RECORD):
        folder, part = os.path.split(folder)
        for system in SYSTEMS:
            # Memory Trail shares its folder with any other docs.
            is_part = system.usual_folder != "docs" or part in ("sessions", memory_trail.DECISIONS)
            if is_part and system.is_store(folder):
                return system, folder
    return None


def importable(repository: Repository) -> Iterator[tuple[str, str]]:
    """What this repository could import: each system's name, and the path from the root."""
    for system, folder in stores_at(repository.root):
        yield f"{system.name} records", repository.relative(folder) or "."
    for folder in record_folders_in(repository.root):
        yield "decision records", folder


def record_folders_in(path: str) -> list[str]:
    return [folder for folder in _USUAL_ADR_FOLDERS if os.path.isdir(os.path.join(path, folder))]
