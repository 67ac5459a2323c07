"""An import from start to finish."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engram_py.git.repository import Repository
from engram_py.importers import jsonl
from engram_py.importers.adr.reader import read_records
from engram_py.importers.copying import memory_files_at, plan_copies
from engram_py.importers.detection import record_folders_in, store_around, stores_at
from engram_py.importers.draft import Batch, Skipped
from engram_py.importers.foreign import Collector, Progress
from engram_py.importers.reconcile import Plan, reconcile
from engram_py.importers.report import ImportReport, Note
from engram_py.importers.sources import located, source_name, walk
from engram_py.model.memory import Memory
from engram_py.model.status import assess
from engram_py.store.folder import Folder
from engram_py.store.writer import Writer, writing


def import_path(
    repository: Repository,
    path: str,
    existing: Sequence[Memory],
    *,
    dry_run: bool = False,
    progress: Progress = None,
) -> ImportReport:
    """Import the file or folder at the absolute `path`.

    `existing` is every memory in the store. `progress` is given the files read and their total.
    """
    path = located(repository, path)
    planner: Callable[[Writer], Plan]
    stores, files = stores_at(path), []
    if os.path.isfile(path) and jsonl.is_export(path):
        planner = partial(
            plan_copies, jsonl.records_in(path, source_name(repository, path)), existing
        )
    elif not stores and (files := memory_files_at(repository, path)):
        planner = partial(plan_copies, files, existing)
    else:
        planner = partial(reconcile, _read(repository, path, existing, progress), existing)
    if dry_run:
        plan = planner(Writer(Folder(repository)))
    else:
        with writing(repository) as writer:
            plan = planner(writer)
            writer.put_all(plan.files)
            for file_path in plan.withdrawn:
                writer.remove(file_path)
    if files or (stores and all(folder != path for _, folder in stores)):
        plan.report.skipped.extend(_passed_over(repository, path))
    return _with_surprises(plan.report, existing)._replace(dry_run=dry_run)


def _passed_over(repository: Repository, path: str) -> Iterator[Skipped]:
    """Of a project that holds a store, only the store is imported."""
    for folder in record_folders_in(path):
        source = source_name(repository, os.path.join(path, folder))
        yield Skipped(source, "decision records beside a store", "Import that folder by itself.")


def _with_surprises(report: ImportReport, existing: Sequence[Memory]) -> ImportReport:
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
    repository: Repository, path: str, existing: Sequence[Memory], progress: Progress
) -> Batch:
    stores, around = stores_at(path), store_around(path)
    if not stores and not around:
        return read_records(repository, path, existing, progress)
    whole = Batch([], [], [])
    for system, folder in stores or filter(None, [around]):
        collector = Collector(repository, progress)
        system.read_store(collector, folder)
        drafts, links, skipped = collector.batch()
        whole = Batch(whole.drafts + drafts, whole.links + links, whole.skipped + skipped)
    if stores:
        return whole
    # Part of a store is read with the rest, which may state its links and its privacy.
    chosen = {
        source_name(repository, file) for file in (walk(path) if os.path.isdir(path) else [path])
    }
    return whole._replace(
        drafts=[draft for draft in whole.drafts if draft.memory.source in chosen],
        skipped=[skipped for skipped in whole.skipped if skipped.source in chosen],
    )
