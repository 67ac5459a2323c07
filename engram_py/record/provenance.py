"""Who wrote a memory, and where."""

from engram_py.git.command import head_commit
from engram_py.git.repository import Repository, current_branch
from engram_py.hosts import running_agent


def detected_agent() -> str:
    """Never `human`: that has to be claimed."""
    return running_agent() or "unknown"


def provenance(repository: Repository, agent: str = "") -> dict[str, str]:
    return {
        "agent": agent or detected_agent(),
        "branch": current_branch(repository) or "",
        "commit": head_commit(repository) or "",
    }
