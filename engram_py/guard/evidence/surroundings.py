"""The code around an edit. A word that it uses already says little about what the edit does."""

import os
from contextlib import suppress

from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Edit
from engram_py.model.errors import UnreadableFile
from engram_py.store.folder import read_regular_file

_MOST_FILES = 8
_MOST_BYTES = 20_000


def surroundings(repository: Repository, edit: Edit) -> str:
    """The file and a few like it beside it, in lower case, without the edit's own lines."""
    path = os.path.join(repository.root, edit.path)
    folder, suffix = os.path.dirname(path), os.path.splitext(path)[1]
    names = [os.path.basename(path)]
    with suppress(OSError, ValueError):
        if not edit.path or repository.relative(os.path.realpath(folder)) is None:
            return ""
        names += sorted(name for name in os.listdir(folder) if suffix and name.endswith(suffix))
    own = set(map(str.strip, (edit.added or "").split("\n")))
    lines = []
    for name in list(dict.fromkeys(names))[:_MOST_FILES]:
        with suppress(OSError, ValueError, UnreadableFile):
            text = read_regular_file(os.path.join(folder, name), _MOST_BYTES).decode(
                errors="ignore"
            )
            lines += [line for line in text.split("\n") if line.strip() not in own]
    text = "\n".join(lines).strip()
    return f"{edit.path}\n{text}".lower() if text else ""
