"""Whether the memories folder is there, and git will carry it."""

import os
from collections.abc import Iterator

from engram_py.git.command import ask_git
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import OK, Observation
from engram_py.model.finding import ERROR, WARNING
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import Folder

_PARENT = os.path.dirname(MEMORIES_DIR)


def check_folder(repository: Repository) -> Iterator[Observation]:
    path = repository.path(MEMORIES_DIR)
    if link := Folder(repository).linked_parent():
        yield Observation(ERROR, f"{link} is a symlink", "Put a real folder in its place.")
    elif _is_left_out_of_sparse_checkout(repository):
        hint = f"Run `git sparse-checkout add {_PARENT}`."
        yield Observation(WARNING, f"sparse checkout leaves out {MEMORIES_DIR}", hint)
    elif not os.path.lexists(path):
        hint = "Run `engram init`, or record a memory with `engram new`."
        yield Observation(WARNING, f"{MEMORIES_DIR} does not exist on this branch", hint)
    elif not os.path.isdir(path):
        yield Observation(ERROR, f"{MEMORIES_DIR} is not a folder", "Move it out of the way.")
    elif not os.access(path, os.W_OK):
        hint = "Check its permissions; until then nothing can be recorded."
        yield Observation(WARNING, f"{MEMORIES_DIR} is read-only", hint)
    elif ask_git(repository, "check-ignore", f"{MEMORIES_DIR}/20000101000000_memory.md"):
        hint = f"`git check-ignore -v {MEMORIES_DIR}/x.md` names the rule to remove."
        yield Observation(WARNING, f"git ignores {MEMORIES_DIR}, so memories stay here", hint)
    else:
        yield Observation(OK, f"{MEMORIES_DIR} exists")


def _is_left_out_of_sparse_checkout(repository: Repository) -> bool:
    if not _is_on(repository, "core.sparseCheckout"):
        return False
    if _is_on(repository, "core.sparseCheckoutCone"):
        cone = (ask_git(repository, "sparse-checkout", "list") or "").splitlines()
        return _PARENT not in cone and MEMORIES_DIR not in cone
    tagged = ask_git(repository, "ls-files", "-t", "--", MEMORIES_DIR) or ""
    return any(line.startswith("S ") for line in tagged.splitlines())


def _is_on(repository: Repository, setting: str) -> bool:
    return ask_git(repository, "config", "--type=bool", setting) == "true"
