"""beads keeps memories in a database, and exports them as lines among its issues."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from engram_py.importers import jsonl
from engram_py.importers.collector import Collector
from engram_py.importers.sources import files_in
from engram_py.importers.values import body_with, headline, json_object, line
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.text.lines import counted

EXPORT_COMMAND = "bd export --include-memories > .beads/memories.jsonl"
_TOPIC = "beads"
_LINES_TO_RECOGNISE = 20
_ASSUMED = "beads gives no kind or date, so it is an undated decision"


def is_store(path: str) -> bool:
    if os.path.isdir(path):
        return os.path.basename(path) == ".beads"
    with suppress(OSError, EngramError):
        if os.path.isfile(path) and jsonl.is_export(path):
            opening = islice(_rows(path), _LINES_TO_RECOGNISE)
            return any(_is_memory(row) or _is_issue(row) for _, row in opening)
    return False


def has_memories(folder: str) -> bool:
    with suppress(OSError, EngramError):
        return any(_is_memory(row) for path in _exports(folder) for _, row in _rows(path))
    return False


def read_store(collector: Collector, path: str) -> None:
    exports = _exports(path) if os.path.isdir(path) else [path]
    found: dict[str, tuple[str, dict[str, Any]]] = {}
    complete = set()
    # Oldest first, so that the newest export has the last word on a key.
    for export in sorted(exports, key=lambda file: (os.path.getmtime(file), file)):
        if memories := _memories_in(collector, export):
            complete.add(collector.source(export))
            found |= {key: (export, row) for key, row in memories.items()}
    if not found:
        hint = f"A plain export leaves them out: run `{EXPORT_COMMAND}`, and import that file."
        collector.skip(path, "it holds no memories", hint)
    for key, (export, row) in found.items():
        text = row["value"].strip()
        title = headline(text)
        rest = {name: value for name, value in row.items() if name not in ("_type", "key", "value")}
        memory = Memory(title, body_with("" if text == title else text, {}, rest), topics=(_TOPIC,))
        collector.add(export, key, memory, None, [_ASSUMED])
    # Each export may be saved under another name.
    collector.follow(complete, may_have_moved=lambda memory: memory.topics == (_TOPIC,))


def _memories_in(collector: Collector, path: str) -> dict[str, dict[str, Any]]:
    memories, issues = {}, 0
    for number, row in _rows(path):
        if _is_memory(row) and line(row.get("key")) and line(row.get("value")):
            memories[line(row["key"])] = row
        elif _is_issue(row):
            issues += 1
        elif _is_memory(row) or not row:
            hint = "Export it again, as UTF-8."
            collector.skip(path, f"line {number} is neither a whole memory nor an issue", hint)
    if issues and memories:
        collector.skip(path, f"{counted(issues, 'issue')}; tasks stay in beads")
    return memories


def _exports(folder: str) -> list[str]:
    files = files_in(folder, ".jsonl")
    return [path for path in files if not os.path.islink(path) and is_store(path)]


def _rows(path: str) -> Iterator[tuple[int, dict[str, Any]]]:
    return ((number, json_object(text)) for number, text in jsonl.numbered_lines(path))


def _is_memory(row: dict[str, Any]) -> bool:
    return row.get("_type") == "memory"


def _is_issue(row: dict[str, Any]) -> bool:
    return row.get("_type") == "issue" or "issue_type" in row
