"""Bringing memories in from other systems, and giving them out."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from engram_py.cache.index import EVERYTHING, Filter
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import WarnedList
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.reader import Reader
from engram_py.store.folder import Folder

if TYPE_CHECKING:
    from engram_py.importers.draft import ImportReport


def import_path(
    reader: Reader,
    path: str,
    *,
    format: str | None,
    dry_run: bool,
    progress: Callable[[int, int], None] | None,
) -> "ImportReport":
    from engram_py.importers import run
    from engram_py.record.committing import auto_commit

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


def import_shared(
    reader: Reader, typed: str | None, topics: Sequence[str], *, dry_run: bool
) -> "ImportReport":
    """Import from the repository `typed`, or if None from each one imported before."""
    from engram_py.git.remote import fetch_memories
    from engram_py.importers.shared import plan_update, sources_of
    from engram_py.record.committing import auto_commit
    from engram_py.store.writer import Writer, writing

    def entries() -> list[Entry]:
        return reader.read(lambda index: index.entries(EVERYTHING), personal=False)

    repository, known = reader.repository, sources_of(entry.memory for entry in entries())
    names = known if typed is None else [_source_name(reader, typed, known)]
    if not names:
        hint = "Name one first: `engram import URL-OR-PATH`."
        raise EngramError("no memory here came from another repository", hint=hint)
    # All of them first, so that a failure changes nothing.
    fetched = {name: fetch_memories(repository, name) for name in names}
    if typed is not None and not fetched[names[0]].files and names[0] not in known:
        raise EngramError(f"{typed} has no committed memories", hint="Commit them there first.")
    chosen = None if typed is None else topics
    if dry_run:
        plan = plan_update(fetched, chosen, entries(), Writer(Folder(repository)))
    else:
        with writing(repository) as writer:
            plan = plan_update(fetched, chosen, entries(), writer)
            writer.put_all(plan.files)
        auto_commit(reader, list(plan.files), "import")
    return plan.report._replace(dry_run=dry_run, faults=tuple(reader.warnings))


def names_a_repository(reader: Reader, typed: str) -> bool:
    """A URL, or the top of another repository that has committed memories."""
    from engram_py.git.command import ask_git
    from engram_py.git.remote import is_repository, is_url

    path = os.path.join(reader.start, typed)
    if not os.path.exists(path):
        return is_url(typed)
    is_other = is_repository(path) and reader.repository.relative(path) is None
    store = f"HEAD:{MEMORIES_DIR}"
    return is_other and bool(
        ask_git(reader.repository, "-C", path, "rev-parse", "-q", "--verify", store)
    )


def _source_name(reader: Reader, typed: str, known: Sequence[str]) -> str:
    """As copies record it: a relative path is from the root, and a known source keeps its name."""
    root, path = reader.repository.root, os.path.join(reader.start, typed)
    if os.path.exists(path) and not os.path.isabs(typed):
        typed = os.path.relpath(path, root).replace(os.sep, "/")

    def same(name: str) -> str:
        place = os.path.join(root, name.removeprefix("file://"))
        return (
            os.path.realpath(place)
            if os.path.exists(place)
            else name.rstrip("/").removesuffix(".git")
        )

    return next((name for name in known if same(name) == same(typed)), typed.rstrip("/"))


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
