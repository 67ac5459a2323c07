"""Reading the files in which hosts keep past sessions. Their formats change without notice."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from glob import escape, glob
from typing import Any

Record = dict[str, Any]


def home(variable: str, usual: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(usual)


def files(folder: str, *patterns: str) -> list[str]:
    found = (glob(os.path.join(escape(folder), pattern), recursive=True) for pattern in patterns)
    return [path for paths in found for path in paths if os.path.isfile(path)]


def records(path: str) -> Iterator[Record]:
    """Of JSON Lines, without those that are half-written or are no objects."""
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as file:
        for line in file:
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict):
                yield record


def part(value: Any, *keys: str) -> Record:
    """The object under these keys; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: Any) -> str:
    """Content is a string, or a list of blocks of which some hold text."""
    if isinstance(content, str):
        return content
    return "\n".join(str(block["text"]) for block in objects(content) if "text" in block)
