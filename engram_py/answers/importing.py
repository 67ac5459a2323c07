"""Bringing memories in from other systems, and giving them out."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from engram_py.answers.reader import Reader
from engram_py.cache.index import EVERYTHING, Filter
from engram_py.model.finding import WarnedList
from engram_py.store.folder import Folder

if TYPE_CHECKING:
    from engram_py.importers.report import ImportReport


def import_path(
    reader: Reader,
    path: str,
    *,
    format: str | None,
    dry_run: bool,
    progress: Callable[[int, int], None] | None,
) -> "ImportReport":
    from engram_py.answers.committing import auto_commit
    from engram_py.importers import run

    entries = reader.read(lambda index: index.entries(EVERYTHING), personal=False)
    existing = [entry.memory for entry in entries]
    source = os.path.normpath(os.path.join(reader.start, path))
    report = run.import_path(
        reader.repository, source, existing, format=format, dry_run=dry_run, progress=progress
    )
    if not dry_run:
        written = [memory.file_path for memory in (*report.added, *report.updated)]
        auto_commit(reader, written, "import")
    return report._replace(faults=tuple(reader.warnings))


def importable(reader: Reader) -> WarnedList[tuple[str, str]]:
    from engram_py.importers import detection

    stores = list(detection.importable(reader.repository))
    if not stores:
        return WarnedList()
    entries = reader.read(lambda index: index.entries(Filter(include_hidden=True)))

    def was_imported(path: str) -> bool:
        return any(entry.memory.source.startswith(f"{path}/") for entry in entries)

    return reader.warned_list((name, path) for name, path in stores if not was_imported(path))


def export(reader: Reader) -> WarnedList[dict[str, Any]]:
    from engram_py.importers.jsonl import exported

    shared = EVERYTHING._replace(shared_only=True)
    entries = reader.read(lambda index: index.entries(shared), personal=False)
    folder = Folder(reader.repository)
    return reader.warned_list(exported(folder, entry) for entry in reversed(entries))
