"""Where the page goes, and what it may replace."""

import os

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.atomic import write_atomically
from engram_py.store.writer import prepare_state

# How every page of ours begins.
OPENING = "<!doctype html><!-- Written by `engram view` -->"
_ELSEWHERE = "Give --out another file, such as memories.html."


def destination(repository: Repository, out: str | None) -> str:
    if out is None:
        try:
            prepare_state(repository)
        except OSError as error:
            raise _unwritable(repository.git_dir, error) from None
        return repository.worktree_state("view.html")
    if (repository.relative(os.path.realpath(out)) or "").startswith(MEMORIES_DIR + "/"):
        raise EngramError(f"{MEMORIES_DIR} is for memories alone", hint=_ELSEWHERE)
    if os.path.lexists(out) and not _is_our_page(out):
        raise EngramError(f"{out} exists, and is not a page that engram wrote", hint=_ELSEWHERE)
    return out


def save(path: str, page: str) -> None:
    try:
        # A file name that is not UTF-8 reaches us with lone surrogates.
        write_atomically(path, page.encode(errors="replace"))
    except OSError as error:
        raise _unwritable(path, error) from None


def _is_our_page(path: str) -> bool:
    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()


def _unwritable(path: str, error: OSError) -> EnvironmentProblem:
    return EnvironmentProblem(f"cannot write {path}: {error.strerror}", hint=_ELSEWHERE)
