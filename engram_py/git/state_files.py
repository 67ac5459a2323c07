"""The small JSON files in which engram keeps state under the git directory."""

import json
from contextlib import suppress
from typing import TypeVar

Kept = TypeVar("Kept")


def read_state(path: str, empty: Kept) -> Kept:
    """Return `empty` for a file that is missing, damaged or of another type."""
    with suppress(OSError, ValueError), open(path, "rb") as file:
        if isinstance(kept := json.load(file), type(empty)):
            return kept
    return empty
