"""From a folder of decision records, or one Markdown file, to drafts."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.importers.adr.names import is_markdown
from engram_py.importers.adr.record import Record
from engram_py.importers.adr.shelf import Shelf
from engram_py.importers.adr.supersession import may_claim
from engram_py.importers.draft import Batch, Skipped
from engram_py.importers.sources import linked_part, read_text, source_name, walk
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import Memory

# Records in these formats are named as skipped; diagrams and the like are passed over.
_OTHER_PROSE = (".rst", ".adoc", ".asciidoc", ".txt", ".org")


def read_records(
    repository: Repository,
    path: str,
    existing: Sequence[Memory],
    progress: Callable[[int, int], None] | None = None,
) -> Batch:
    found = sorted(walk(path)) if os.path.isdir(path) else [path]
    if not any(map(is_markdown, found)):
        raise EngramError(
            f"found no Markdown to read at {path}",
            hint="Give a .md file, or a readable folder of decision records.",
        )
    shelf = Shelf(repository)
    records, skipped = [], []
    for done, file in enumerate(found, 1):
        if is_markdown(file) or os.path.islink(file) or os.path.isdir(file):
            read = shelf.read(file)
            if isinstance(read, Record):
                records.append(read)
            else:
                skipped.append(read)
        elif file.lower().endswith(_OTHER_PROSE):
            hint = "Convert it if it is a record."
            skipped.append(Skipped(source_name(repository, file), "not Markdown", hint))
        if progress:
            progress(done, len(found))

    # A record outside the selection may be the only one to state its link with one inside.
    folders = {os.path.dirname(record.path) for record in records}
    witnesses = {r.path: r for folder in sorted(folders) for r in shelf.records_in(folder)}
    earlier = map(shelf.read, _imported_with_supersession(repository, existing))
    witnesses |= {r.path: r for r in (*records, *earlier) if isinstance(r, Record)}
    links = [link for record in witnesses.values() for link in shelf.links(record)]
    return Batch([shelf.draft(record) for record in records], links, skipped)


def _imported_with_supersession(repository: Repository, existing: Sequence[Memory]) -> list[str]:
    """Originals of earlier imports that may state a link. Parsing them all would be slow."""
    paths = []
    for memory in existing:
        inside = repository.relative(memory.source) if is_markdown(memory.source) else None
        if inside and not linked_part(
            repository, path := os.path.normpath(repository.path(inside))
        ):
            with suppress(UnreadableFile):
                if may_claim(read_text(path)[0]):
                    paths.append(path)
    return paths
