"""Who wrote a memory, and where."""

import os

from engram_py.git.command import head_commit
from engram_py.git.repository import Repository, current_branch

# Variables leak into nested agents, so the hosts that others are started from come last.
_HOST_VARIABLES = (
    ("CODEX_THREAD_ID", "codex"),
    ("CODEX_SANDBOX", "codex"),
    ("GEMINI_CLI", "gemini-cli"),
    ("COPILOT_CLI", "copilot"),
    ("CLAUDECODE", "claude-code"),
    ("CURSOR_AGENT", "cursor"),
)


def detected_agent() -> str:
    """Never `human`: that has to be claimed."""
    for variable, host in _HOST_VARIABLES:
        if os.environ.get(variable):
            return host
    return "copilot" if "copilot" in os.environ.get("AI_AGENT", "") else "unknown"


def provenance(repository: Repository, agent: str = "") -> dict[str, str]:
    return {
        "agent": agent or detected_agent(),
        "branch": current_branch(repository) or "",
        "commit": head_commit(repository) or "",
    }
