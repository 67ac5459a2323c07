"""The working tree's memories as a snapshot, so that they can be set beside a commit's."""

from collections.abc import Iterable
from contextlib import suppress

from engram_py.git.command import full_head_commit
from engram_py.git.objects import Objects, Snapshot
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import Folder


def working_snapshot(objects: Objects, uncommitted: Iterable[str], *, private: bool) -> Snapshot:
    """Only files that git does not have are read. `private` takes in personal ones too."""
    folder = Folder(objects.repository, personal=private)
    committed = objects.memories_at(full_head_commit(objects.repository))
    changed = set(uncommitted)
    snapshot = {}
    for path in folder.paths():
        if path in committed and path not in changed:
            snapshot[path] = committed[path]
        elif private or path.startswith(MEMORIES_DIR + "/"):
            with suppress(UnreadableFile, FileNotFoundError):
                snapshot[path] = objects.loose(folder.read(path))
    return snapshot
