"""What the files say, read plainly and without any of engram's code.

It covers what the state machine writes: one-line fields, supersession, changes and freezes.
"""

import json
import re
from pathlib import Path

HIDDEN = ("superseded", "stale", "deprecated")


def read_store(root):
    """Each readable file's fields and body, by id."""
    store = {}
    for path in Path(root, ".agents/memories").glob("*.md"):
        text = path.read_text("utf-8")
        if re.search(r"(?m)^<{7} ", text):
            continue
        _, head, body = text.split("---\n", 2)
        fields = {key: _value(value) for key, value in re.findall(r"(?m)^(\w+): (.*)$", head)}
        store[int(path.name[:14])] = {"kind": "decision", "supersedes": [], **fields, "body": body}
    return store


def _value(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def statuses(store):
    """The effective status of every memory that is not a change."""
    memories = {id_: memory for id_, memory in store.items() if memory["kind"] != "change"}
    stated = {id_: _stated(store, id_) for id_ in memories}
    earlier = {id_: _earlier(memories, id_) for id_ in memories}
    parked = {
        id_
        for id_ in memories
        if stated[id_] != "rejected" and any(stated[old] == "frozen" for old in earlier[id_])
    }
    in_force = (id_ for id_ in memories.keys() - parked if stated[id_] not in _NOT_IN_FORCE)
    superseded = {old for id_ in in_force for old in earlier[id_]}
    return stated | dict.fromkeys(superseded, "superseded") | dict.fromkeys(parked, "needs_review")


_NOT_IN_FORCE = ("proposed", "rejected")


def _earlier(files, start):
    found, pending = set(), [start]
    while pending:
        fresh = (files.keys() & files[pending.pop()]["supersedes"]) - found
        found |= fresh
        pending += fresh
    return found


def _stated(store, target):
    starting = store[target].get("status", "active")
    changes = {id_: file for id_, file in store.items() if file.get("target") == target}
    if starting == "frozen" or any(change["status"] == "frozen" for change in changes.values()):
        return "frozen"
    seen = {id_ for change in changes.values() for id_ in change["supersedes"]}
    said = {changes[id_]["status"] for id_ in changes.keys() - seen} or {starting}
    return said.pop() if len(said) == 1 else "disputed"


def mentions(memory, word):
    return word in re.findall(r"\w+", f"{memory['title']} {memory['body']}".lower())
