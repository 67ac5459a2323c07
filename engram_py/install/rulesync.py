"""rulesync also writes to `.agents/memories/`, and can delete what it did not put there."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository
from engram_py.install.json_text import parse
from engram_py.install.project_files import peek
from engram_py.model.errors import EngramError
from engram_py.model.memory import MEMORIES_DIR

# The later file overrides the earlier.
SETTINGS = ("rulesync.jsonc", "rulesync.local.jsonc")
# As of rulesync 17.
_DEFAULTS = {"targets": ["agentsmd"], "features": ["rules"], "outputRoots": ["."]}
_TARGETS = ("agentsmd", "amp", "*")  # those whose rules go in our folder


def threats(repository: Repository) -> Iterator[tuple[str, str]]:
    """A message and its remedy, if `rulesync generate` would empty the store."""
    settings: dict[str, Any] = dict(_DEFAULTS)
    deleting_file = ""
    for name in SETTINGS:
        with suppress(EngramError):  # rulesync does not run on settings that it cannot parse
            own = parse(peek(repository, name)).value
            settings |= own
            if "delete" in own:
                deleting_file = name if own["delete"] is True else ""
    if deleting_file and any(_writes_rules_here(repository, settings, t) for t in _TARGETS):
        yield (
            f"`rulesync generate` will delete the files in {MEMORIES_DIR}",
            f'Set "delete": false in {deleting_file}.',
        )


def _writes_rules_here(repository: Repository, settings: dict[str, Any], target: str) -> bool:
    targets = settings["targets"]
    if target not in _names(targets) or settings.get("global") is True:
        return False
    features = _for_target(targets if isinstance(targets, dict) else settings["features"], target)
    roots = _names(_for_target(settings["outputRoots"], target) or ["."])
    is_here = any(os.path.normpath(repository.path(root)) == repository.root for root in roots)
    return is_here and not {"rules", "*"}.isdisjoint(_names(features))


def _for_target(setting: object, target: str) -> object:
    """A setting is one value for all targets, or an object with a value for each."""
    return setting.get(target) if isinstance(setting, dict) else setting


def _names(setting: object) -> list[str]:
    if isinstance(setting, dict):
        return [name for name, value in setting.items() if value is not False]
    values = setting if isinstance(setting, list) else [setting]
    return [value for value in values if isinstance(value, str)]
