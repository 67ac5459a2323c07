"""Making the personal store ready for a write."""

import os

from engram_py.model.errors import EnvironmentProblem
from engram_py.store.atomic import write_atomically
from engram_py.store.folder import personal_dir

_HINT = "Set ENGRAM_HOME to a folder that you can write, or use --private for this clone alone."


def required_personal_dir() -> str:
    folder = personal_dir()
    if folder is None:
        raise EnvironmentProblem("there is no data folder for personal memories", hint=_HINT)
    return folder


def prepare_personal_store() -> str:
    """Returns the path of the lock by which the writers of all repositories take turns."""
    folder = required_personal_dir()
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        # A home folder may itself be a repository.
        write_atomically(f"{folder}/.gitignore", b"*\n")
    except OSError as error:
        message = f"cannot write personal memories in {folder}: {error.strerror}"
        raise EnvironmentProblem(message, hint=_HINT) from None
    return f"{folder}/.write.lock"
