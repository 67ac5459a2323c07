"""Which `engram` program hooks should run, and whether a branch could tamper with it."""

import os
import shutil
import sys
import sysconfig

from engram_py.git.repository import Repository
from engram_py.git.worktrees import worktree_roots

_NAME = "engram.exe" if os.name == "nt" else "engram"


def find_executable() -> str | None:
    """The running program's absolute path. Links are kept: they outlive upgrades."""
    candidates = [
        os.path.join(sysconfig.get_path("scripts", scheme), _NAME)
        for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    ]
    if sys.argv and os.path.basename(sys.argv[0]) in ("engram", _NAME):
        candidates.insert(0, os.path.join(os.path.dirname(sys.argv[0]), _NAME))
    found = next(filter(is_runnable, candidates), None) or shutil.which(_NAME)
    # Git for Windows runs hooks in a shell that prefers forward slashes.
    return os.path.abspath(found).replace(os.sep, "/") if found else None


def is_runnable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def worktree_holding_engram(repository: Repository, executable: str) -> str | None:
    """Checkout overwrites ignored files, so even an ignored `.venv` is a branch's to replace."""
    for root in map(os.path.realpath, [repository.root, *worktree_roots(repository)]):
        worktree = repository._replace(root=root)
        if any(worktree.relative(path) is not None for path in (executable, sys.prefix, __file__)):
            return root
    return None
