"""Preparing a repository or a plain folder for memories."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.git.repository import Repository, discover
from engram_py.install.git_hooks import HookReport, install_hooks
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.config import CONFIG_PATH
from engram_py.store.writer import writing

_CONFIG_STUB = b"""\
# engram's settings for this repository. All are optional.

# Days after which a briefing warns of a question that is still open.
# stale_days: 21

# Words that a search treats as one.
# synonyms:
#   postgres: [postgresql, pg]

# Commands that guard never warns about.
# guard:
#   allow: ["make clean"]
"""


class InitReport(NamedTuple):
    """`hooks` is None when they were not asked for, or there is no git."""

    root: str
    created: tuple[str, ...]
    hooks: HookReport | None

    def to_json(self) -> dict[str, Any]:
        hooks = None if self.hooks is None else self.hooks.to_json()
        return {"root": self.root, "created": list(self.created), "hooks": hooks}


def initialize(repository: Repository, *, hooks: bool) -> InitReport:
    """Adds what is missing and overwrites nothing, so it is safe to repeat."""
    if not repository.is_git:
        _refuse_inside_git(repository)
    for name in (os.path.dirname(MEMORIES_DIR), MEMORIES_DIR):
        if os.path.isfile(repository.path(name)) and not os.path.islink(repository.path(name)):
            raise EngramError(f"{name} is a file, not a folder", hint="Move it out of the way.")
    created = []
    with writing(repository) as writer:
        if not os.path.isdir(repository.path(MEMORIES_DIR)):
            os.makedirs(repository.path(MEMORIES_DIR))
            created.append(f"{MEMORIES_DIR}/")
        if not os.path.lexists(repository.path(CONFIG_PATH)):
            writer.put(CONFIG_PATH, _CONFIG_STUB)
            created.append(CONFIG_PATH)
    report = install_hooks(repository) if hooks and repository.is_git else None
    return InitReport(repository.root, tuple(created), report)


def _refuse_inside_git(folder: Repository) -> None:
    """Raise inside a repository, where later commands would never see this folder's memories."""
    with suppress(EnvironmentProblem):
        if (around := discover(folder.root)).is_git:
            raise EngramError(
                f"{folder.root} is in the git repository {around.root}",
                hint="Run `engram init` without --no-git; --no-hooks leaves git's hooks alone.",
            )
