"""A log of failures that no user saw, kept in the git directory for `doctor`."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from engram_py.model.errors import EngramError

_MOST_LINES = 50


class Clone(Protocol):
    """A `Repository` is one."""

    @property
    def keeps_state(self) -> bool: ...

    def clone_state(self, *names: str) -> str: ...


def log_path(clone: Clone) -> str:
    return clone.clone_state("hook-failures.log")


def failures(clone: Clone) -> list[str]:
    """Return the logged failures, oldest first, each beginning with its time in UTC."""
    with suppress(OSError), open(log_path(clone), encoding="utf-8", errors="replace") as file:
        return file.read().splitlines()
    return []


def described(error: Exception) -> str:
    return str(error) if isinstance(error, EngramError) else f"{type(error).__name__}: {error}"


def log_failure(clone: Clone, job: str, error: Exception) -> None:
    if not clone.keeps_state:
        return
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    lines = [*failures(clone), " ".join(f"{now} {job}: {described(error)}".split())[:300]]
    with suppress(OSError):
        os.makedirs(clone.clone_state(), exist_ok=True)
        with open(log_path(clone), "w", encoding="utf-8", errors="replace") as file:
            file.writelines(f"{line}\n" for line in lines[-_MOST_LINES:])


@contextmanager
def logged(clone: Clone, job: str, *errors: type[Exception]) -> Iterator[None]:
    """Like `suppress`, for a failure that changes an answer. An absent file is no failure."""
    try:
        yield
    except errors as error:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            log_failure(clone, job, error)
