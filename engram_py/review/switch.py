"""The line that git's hook prints after a branch switch."""

from engram_py.git.command import ask_git, split_records
from engram_py.git.repository import Repository, is_rebasing
from engram_py.git.state import is_hash
from engram_py.model.memory import MEMORIES_DIR
from engram_py.text.lines import counted


def switch_notice(repository: Repository, old: str, new: str) -> str | None:
    """Count the memories that came and went. Asks git: the cache may never have seen them."""
    if old == new or is_rebasing(repository) or not (is_hash(old) and is_hash(new)):
        return None
    command = ("diff-tree", "-r", "--no-renames", "--name-status", "-z", old, new)
    fields = split_records(ask_git(repository, *command, "--", f"{MEMORIES_DIR}/*.md"))
    came, went = (fields[::2].count(status) for status in "AD")
    parts = [
        f"{counted(n, 'memory', 'memories')} {verb}"
        for n, verb in ((came, "came"), (went, "went"))
        if n
    ]
    return f"engram: {' and '.join(parts)} with this switch." if parts else None
