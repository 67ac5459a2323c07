"""The other worktrees of a clone."""

import os

from engram_py.git.command import ask_git
from engram_py.git.repository import (
    Repository,
    current_branch,
    discover,
    is_bare_container,
    worktree_holding,
)
from engram_py.model.errors import EngramError


def worktree_roots(repository: Repository) -> list[str]:
    listed = (ask_git(repository, "worktree", "list", "--porcelain") or "").splitlines()
    return [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]


def other_worktrees(repository: Repository) -> list[Repository]:
    """Return the clone's other worktrees, except any that were moved or deleted."""
    if not os.path.isdir(os.path.join(repository.common_dir, "worktrees")):
        return []
    found = (worktree_holding(repository, root) for root in worktree_roots(repository))
    return [
        worktree
        for worktree in dict.fromkeys(found)
        if worktree and worktree.root != repository.root and not is_bare_container(worktree)
    ]


def find_worktree(repository: Repository, name: str) -> Repository:
    """Find a worktree by a path inside it, or by the branch that it has checked out."""
    roots = worktree_roots(repository)
    usable = [root for root in roots if os.path.lexists(os.path.join(root, ".git"))]
    known = [repository, *map(discover, usable)]
    # Worktrees can lie inside one another, so the innermost is meant.
    known.sort(key=lambda worktree: -len(worktree.root))
    for worktree in known:
        if current_branch(worktree) == name:
            return worktree
    path = repository.path(name)
    if "\0" not in path and os.path.isdir(path):
        for worktree in known:
            if worktree.relative(path) is not None:
                return worktree
    raise EngramError(
        f"{name} is not a worktree of this clone",
        hint=f"Use one of: {', '.join(sorted({worktree.root for worktree in known}))}.",
    )
