"""The files of the working tree that a backtest reads."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from engram_py.actions.gather import in_store
from engram_py.git.files import tracked_and_untracked_files
from engram_py.git.repository import Repository
from engram_py.guard.rules.structure import language_of
from engram_py.model.memory import Memory
from engram_py.text.globs import in_scope


def tree_files(repository: Repository) -> list[str]:
    """Return the files that git tracks or would add, outside the store."""
    if repository.is_git:
        paths = tracked_and_untracked_files(repository)
    else:
        paths = [
            repository.relative(os.path.join(folder, name)) or ""
            for folder, _, names in os.walk(repository.root)
            for name in names
        ]
    return sorted({path for path in paths if path and not in_store(path)})


def one_per_language(memory: Memory, files: Sequence[str]) -> dict[str, str]:
    """A file within the memory's paths for each language there, the commonest first."""
    # A glob such as `*.{ts,tsx}` names a language before any file is written in it.
    named = [re.sub(r"\{([^,}]*)[^}]*\}", r"\1", path).replace("*", "x") for path in memory.places]
    counts: Counter[str] = Counter()
    chosen: dict[str, str] = {}
    for path in (*files, *named):
        if (language := language_of(path)) and not path.startswith(".agents/"):
            counts[language] += 1
            if language not in chosen and in_scope(memory.paths, path):
                chosen[language] = path
    return {
        language: chosen[language] for language, _ in counts.most_common() if language in chosen
    }
