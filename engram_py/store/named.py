"""Named stores in the user's data folder, for hosts that have no working directory."""

import os
import re

from engram_py.git.command import ask_git, run_git
from engram_py.git.commit import commit_only
from engram_py.git.repository import Repository, discover, plain_folder
from engram_py.model.errors import EngramError
from engram_py.model.remedy import engram
from engram_py.store.atomic import write_atomically
from engram_py.store.config import CONFIG_PATH
from engram_py.store.folder import data_dir


def projects_folder() -> str:
    return os.path.join(data_dir(), "projects")


def project_names() -> list[str]:
    folder = projects_folder()
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name for name in names if os.path.isdir(os.path.join(folder, name, ".git")))


def open_named(name: str, *, create: bool = False) -> Repository:
    if not re.fullmatch(r"\w(?:[\w.-]{0,62}\w)?", name):
        raise EngramError(
            f"{name!r} cannot name a project", hint="Use letters, digits, dots and hyphens."
        )
    root = os.path.join(projects_folder(), name)
    if name not in project_names():
        if not create:
            raise EngramError(
                f"there is no project named {name}",
                hint=f"`engram projects` lists them; "
                f"{engram('projects', '--create', name)} makes it.",
            )
        _create(root)
    return discover(root)


def _create(root: str) -> None:
    write_atomically(os.path.join(root, CONFIG_PATH), b"auto_commit: true\n")
    run_git(plain_folder(root), "init", "--quiet", "--initial-branch=main")
    repository = discover(root)
    # Someone who uses only a desktop host may never have told git who they are.
    for key, fallback in (("user.name", "engram"), ("user.email", "engram@localhost")):
        if not ask_git(repository, "config", key):
            run_git(repository, "config", key, fallback)
    commit_only(repository, [CONFIG_PATH], "Start the project's memory")
