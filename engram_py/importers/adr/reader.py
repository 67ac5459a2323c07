"""From a folder of decision records, or one file, to drafts."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.importers.adr.collection import Collection
from engram_py.importers.adr.file import read_file
from engram_py.importers.adr.names import is_prose, name_of
from engram_py.importers.adr.record import Record
from engram_py.importers.adr.supersession import may_claim
from engram_py.importers.draft import Batch, Origin, Skipped, origin_of
from engram_py.importers.sources import linked_part, read_text, source_name, walk
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import Memory

# Records in these formats are named as skipped; diagrams and the like are passed over.
_OTHER_PROSE = (".txt", ".org")
_KEPT_WHOLE = (
    "it stays one memory; to get one for each decision, `engram forget {}` and import again"
)


def read_records(
    repository: Repository,
    path: str,
    existing: Sequence[Memory],
    progress: Callable[[int, int], None] | None = None,
    *,
    whole: bool = False,
) -> Batch:
    """With `whole`, every file is one record."""
    found = sorted(walk(path)) if os.path.isdir(path) else [path]
    if not any(map(is_prose, found)):
        raise EngramError(
            f"found no Markdown, reStructuredText or AsciiDoc to read at {path}",
            hint="Give one such file, or a readable folder of decision records.",
        )
    imported = {origin_of(memory): memory for memory in existing}

    def imported_whole(file: str) -> Memory | None:
        # Splitting it now would double its text, or lose what was added to its memory since.
        return imported.get(Origin(source_name(repository, file), name_of(file).source_id))

    collection = Collection(repository, lambda file: whole or imported_whole(file) is not None)
    records: list[Record] = []
    skipped, notes = [], []
    for done, file in enumerate(found, 1):
        if is_prose(file) or os.path.islink(file) or os.path.isdir(file):
            read = collection.read(file)
            if isinstance(read, Skipped):
                skipped.append(read)
            else:
                records += read
                if not whole and (memory := imported_whole(file)) and _is_log(read[0]):
                    notes.append((memory.source, _KEPT_WHOLE.format(memory.id)))
        elif file.lower().endswith(_OTHER_PROSE):
            hint = "Convert it if it is a record."
            skipped.append(Skipped(source_name(repository, file), "not Markdown", hint))
        if progress:
            progress(done, len(found))

    # A record outside the selection may be the only one to state its link with one inside.
    folders = {record.series_folder for record in records}
    consulted = {r.origin: r for folder in sorted(folders) for r in collection.records_in(folder)}
    for original in _imported_with_supersession(repository, existing):
        consulted |= {record.origin: record for record in collection.records_of(original)}
    consulted |= {record.origin: record for record in records}
    links = [link for record in consulted.values() for link in collection.links(record)]
    logs = {r.memory.source for r in records if r.name != name_of(r.path)}
    removed = [origin for origin in imported if origin.source in logs and origin not in consulted]
    return Batch([collection.draft(record) for record in records], links, skipped, removed, notes)


def _is_log(record: Record) -> bool:
    if record.name.is_numbered:
        return False
    parts = read_file(record.path, record.memory.source, whole=False)
    return isinstance(parts, list) and len(parts) > 1


def _imported_with_supersession(repository: Repository, existing: Sequence[Memory]) -> list[str]:
    """Originals of earlier imports that may state a link. Parsing them all would be slow."""
    paths = []
    for source in dict.fromkeys(memory.source for memory in existing):
        inside = repository.relative(source) if is_prose(source) else None
        if not inside:
            continue
        path = os.path.normpath(repository.path(inside))
        if not linked_part(repository, path):
            with suppress(UnreadableFile):
                if may_claim(read_text(path)[0]):
                    paths.append(path)
    return paths
