"""Whether the memories folder is there, and git will carry it."""

import os
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.install.diagnosis import OK, Observation
from engram_py.install.lapses import BARE_CONTAINER, IGNORED_STORE, find_lapses
from engram_py.model.finding import ERROR, WARNING
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import Folder
from engram_py.store.sparse import left_out

FOLDER_LAPSES = (BARE_CONTAINER, IGNORED_STORE)


def check_folder(repository: Repository) -> Iterator[Observation]:
    path = repository.path(MEMORIES_DIR)
    lapses = {lapse.code: lapse for lapse in find_lapses(repository)}
    if BARE_CONTAINER in lapses:
        yield Observation.of(lapses[BARE_CONTAINER]._replace(severity=ERROR))
    elif link := Folder(repository).linked_parent():
        yield Observation(ERROR, f"{link} is a symlink", "Put a real folder in its place.")
    elif IGNORED_STORE in lapses:
        yield Observation.of(lapses[IGNORED_STORE])
    elif any(name.startswith(f"{MEMORIES_DIR}/") for name in left_out(repository)):
        yield Observation(OK, f"{MEMORIES_DIR} is read from the index of this sparse checkout")
    elif not os.path.lexists(path):
        hint = "Run `engram init`, or record a memory with `engram new`."
        yield Observation(WARNING, f"{MEMORIES_DIR} does not exist on this branch", hint)
    elif not os.path.isdir(path):
        yield Observation(ERROR, f"{MEMORIES_DIR} is not a folder", "Move it out of the way.")
    elif not os.access(path, os.W_OK):
        hint = "Check its permissions; until then nothing can be recorded."
        yield Observation(WARNING, f"{MEMORIES_DIR} is read-only", hint)
    else:
        yield Observation(OK, f"{MEMORIES_DIR} exists")
