"""The attempts with triggers that only unmerged branches hold, kept until a branch moves."""

import json
from typing import Any

from engram_py.cache import rows
from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.branches import Branch, branch_tips, elsewhere
from engram_py.git.objects import reading
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry, status_on
from engram_py.model.ids import utc_today
from engram_py.store.remembered import recall, remember

_FILE = "branch-attempts.json"


def attempts_on_branches(repository: Repository) -> list[tuple[Entry, str]]:
    """Return each attempt as it is on the newest of its `branches`, with that branch's commit."""
    tips = branch_tips(repository)
    stored = recall(repository, _FILE, tips)
    if stored is None:
        stored = _read_branches(repository)
        remember(repository, _FILE, stored, {}, tips)
    attempts = []
    for title, body, fields, standing_text, branches, commit in stored:
        memory = rows.memory_from(title, body, fields)
        standing = rows.standing_from(standing_text, "")
        status = status_on(utc_today(), memory, standing)
        attempts.append((Entry(memory, standing, status, branches=tuple(branches)), commit))
    return attempts


def _read_branches(repository: Repository) -> list[Any]:
    from engram_py.cache.commits import read_snapshot

    with reading(repository, many_commits=True) as objects:
        others = elsewhere(objects, ())
        if not others.files:
            return []
        return read_snapshot(
            objects, others.files, lambda index: _attempts(index, others.homes), "elsewhere"
        )


def _attempts(index: Index, homes: dict[str, list[Branch]]) -> list[Any]:
    from engram_py.model.status import assess

    entries = index.entries(EVERYTHING)
    # Whatever changes or supersedes a file that we lack came after it, so we lack that too.
    linking = [entry.memory for entry in entries if entry.memory.links]
    stored = []
    for memory in (entry.memory for entry in entries):
        if memory.kind != "attempt" or not memory.triggers:
            continue
        branches = homes[memory.file_path]
        beside = {other for other in linking if branches[0] in homes[other.file_path]}
        standing = assess({memory, *beside}).standings[memory.file_path]
        names = [branch.name for branch in branches]
        texts = (memory.title, memory.body, rows.fields_text(memory), json.dumps(standing))
        stored.append([*texts, names, branches[0].commit])
    return stored
