"""An import from start to finish."""

from collections.abc import Callable, Sequence

from engram_py.git.repository import Repository
from engram_py.importers.adr.reader import read_records
from engram_py.importers.reconcile import reconcile
from engram_py.importers.report import ImportReport
from engram_py.importers.sources import located
from engram_py.model.memory import Memory
from engram_py.store.folder import Folder
from engram_py.store.writer import Writer, writing


def import_path(
    repository: Repository,
    path: str,
    existing: Sequence[Memory],
    *,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> ImportReport:
    """Import the file or folder at the absolute `path`.

    `existing` is every memory in the store. `progress` is given the files read and their total.
    """
    batch = read_records(repository, located(repository, path), existing, progress)
    if dry_run:
        return reconcile(batch, existing, Writer(Folder(repository))).report._replace(dry_run=True)
    with writing(repository) as writer:
        plan = reconcile(batch, existing, writer)
        writer.put_all(plan.files)
    return plan.report
