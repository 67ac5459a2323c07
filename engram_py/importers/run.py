"""An import from start to finish."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from engram_py.git.files import ignored_among
from engram_py.git.repository import Repository
from engram_py.importers import claude_memory, jsonl
from engram_py.importers.adr.reader import read_records
from engram_py.importers.collector import Collector, Progress
from engram_py.importers.copying import Original, memory_files_at, note_copied, plan_copies
from engram_py.importers.detection import (
    SYSTEMS,
    Store,
    record_folders_in,
    stores_around,
    stores_at,
)
from engram_py.importers.draft import Batch, ImportReport, Note, Skipped
from engram_py.importers.formats import IMPORT_FORMATS
from engram_py.importers.reconcile import Plan, reconcile
from engram_py.importers.sources import EXTERNAL, located, source_name, walk
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.status import assess
from engram_py.store.folder import Folder
from engram_py.store.writer import Writer, writing

# Where a project has one of these and an engram store too, this is the one imported.
_BEFORE_ENGRAM = ("breadcrumbs", "continuity", "memory-trail")


def import_path(
    repository: Repository,
    path: str,
    existing: Sequence[Memory],
    *,
    format: str | None = None,
    dry_run: bool = False,
    progress: Progress = None,
) -> ImportReport:
    """Import the file or folder at the absolute `path`.

    `existing` is every memory in the store. `progress` is given the files read and their total.
    `format` is one of IMPORT_FORMATS, and is detected if it is not given.
    """
    path = located(repository, path)
    stores = _stores(repository, path, format)
    originals = _engram_originals(repository, path, format, stores)
    planner: Callable[[Writer], Plan]
    if originals is not None:
        planner = partial(plan_copies, originals, existing)
    elif stores:
        planner = partial(
            reconcile,
            _ignored_as_private(repository, _read(repository, path, stores, existing, progress)),
            existing,
        )
    else:
        batch = read_records(repository, path, existing, progress, whole=format == "markdown")
        planner = partial(reconcile, _ignored_as_private(repository, batch), existing)
    if dry_run:
        plan = planner(Writer(Folder(repository)))
    else:
        with writing(repository) as writer:
            plan = planner(writer)
            writer.put_all(plan.files)
            for file_path in plan.withdrawn:
                writer.remove(file_path)
            if originals is not None:
                note_copied(repository, plan.files)
    if originals is not None:
        plan.report.skipped.extend(_passed_over(repository, path, stores))
    elif stores and all(store.path.startswith(path + os.sep) for store in stores):
        plan.report.skipped.extend(_passed_over(repository, path, []))
    return _with_overruled_noted(plan.report, existing)._replace(dry_run=dry_run)


def _ignored_as_private(repository: Repository, batch: Batch) -> Batch:
    sources = {draft.memory.source for draft in batch.drafts}
    ignored = ignored_among(repository, (name for name in sources if not name.startswith(EXTERNAL)))
    drafts = [
        draft._replace(memory=draft.memory._replace(private=True))
        if draft.memory.source in ignored
        else draft
        for draft in batch.drafts
    ]
    return batch._replace(drafts=drafts)


def _stores(repository: Repository, path: str, format: str | None) -> list[Store]:
    """The other tools' stores to read for `path`."""
    if format and format not in IMPORT_FORMATS:
        hint = f"Use one of: {', '.join(IMPORT_FORMATS)}."
        raise EngramError(f"{format!r} is not a format that can be imported", hint=hint)
    found = stores_at(repository, path) or stores_around(repository, path)
    if format:
        folder = path if os.path.isdir(path) or format == "beads" else os.path.dirname(path)
        assumed = [Store(system, folder) for system in SYSTEMS if system.format == format]
        return [store for store in found if store.system.format == format] or assumed
    if not found and claude_memory.holds_many_projects(path):
        raise EngramError(
            f"{path} holds Claude Code's private notes for each of your projects",
            hint="Give one project's folder, projects/PROJECT/memory.",
        )
    return found


def _engram_originals(
    repository: Repository, path: str, format: str | None, stores: list[Store]
) -> Iterable[Original] | None:
    """engram's own export or files, which are copied as they are; None for anything else."""
    if format not in (None, "engram"):
        return None
    if os.path.isfile(path) and jsonl.is_export(path) and not stores:
        return jsonl.records_in(path, source_name(repository, path))
    is_outranked = any(store.system.format in _BEFORE_ENGRAM for store in stores)
    if not is_outranked and (files := memory_files_at(repository, path)):
        return files
    if format:
        raise EngramError(f"{path} is no engram store or export", hint="Leave out `--as`.")
    return None


def _passed_over(repository: Repository, path: str, stores: list[Store]) -> Iterator[Skipped]:
    """Yield the other stores and record folders as skipped: only one store is imported."""
    hint = "Import that folder by itself."
    for system, folder in stores:
        yield Skipped(source_name(repository, folder), f"{system.name} records", hint)
    for folder in record_folders_in(path):
        source = source_name(repository, os.path.join(path, folder))
        yield Skipped(source, "decision records beside a store", hint)


def _with_overruled_noted(report: ImportReport, existing: Sequence[Memory]) -> ImportReport:
    """Notes for the records whose stated status a freeze or a change here overrules."""
    written = [*report.added, *report.updated]
    if not written:
        return report
    standings = assess({m.file_path: m for m in (*existing, *written)}.values()).standings
    for memory in written:
        now = standings[memory.file_path]
        overruled = now.live_changes and memory in report.updated
        if now.status != (memory.status or "active") and (overruled or now.opposes):
            message = (
                f"here it is {now.status.replace('_', ' ')}; `engram why {memory.id}` says why"
            )
            report.notes.append(Note(memory.source or memory.file_path, message))
    return report


def _read(
    repository: Repository,
    path: str,
    stores: list[Store],
    existing: Sequence[Memory],
    progress: Progress,
) -> Batch:
    whole = Batch([], [], [])
    for system, folder in stores:
        collector = Collector(repository, path, existing, progress)
        system.read_store(collector, folder)
        batch = collector.batch()
        if not (batch.drafts or batch.skipped or batch.removed) and path == folder:
            batch.skipped.append(Skipped(collector.source(path), f"no {system.name} records"))
        if path.startswith(folder + os.sep):
            batch = _only(batch, repository, path)
        whole = Batch(
            whole.drafts + batch.drafts,
            whole.links + batch.links,
            whole.skipped + batch.skipped,
            (*whole.removed, *batch.removed),
        )
    return whole


def _only(batch: Batch, repository: Repository, path: str) -> Batch:
    """Narrow the batch to `path`. The whole store is read first, for its links and privacy."""
    chosen = {
        source_name(repository, file) for file in (walk(path) if os.path.isdir(path) else [path])
    }
    drafts = [
        draft
        for draft in batch.drafts
        if draft.origin.source in chosen or (draft.formerly and draft.formerly.source in chosen)
    ]
    skipped = [skipped for skipped in batch.skipped if skipped.source in chosen]
    if not drafts and not skipped:
        hint = "Import the store's folder, or give `--as markdown`."
        skipped = [Skipped(source_name(repository, path), "none of its store's records", hint)]
    removed = [origin for origin in batch.removed if origin.source in chosen]
    return Batch(drafts, batch.links, skipped, removed)
