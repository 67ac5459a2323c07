"""Failures of the agent hooks, which may not show them, kept for `doctor`."""

import os
import time
from contextlib import suppress

from engram_py.git.repository import Repository

_MOST_LINES = 50


def log_path(repository: Repository) -> str:
    return repository.clone_state("hook-failures.log")


def failures(repository: Repository) -> list[str]:
    """Oldest first, each beginning with its time in UTC."""
    with suppress(OSError), open(log_path(repository), encoding="utf-8", errors="replace") as file:
        return file.read().splitlines()
    return []


def log_failure(repository: Repository, event: str, message: str) -> None:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    lines = [*failures(repository), " ".join(f"{now} {event}: {message}".split())[:300]]
    with suppress(OSError):
        os.makedirs(repository.clone_state(), exist_ok=True)
        with open(log_path(repository), "w", encoding="utf-8", errors="replace") as file:
            file.writelines(f"{line}\n" for line in lines[-_MOST_LINES:])
