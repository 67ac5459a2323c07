"""The memories that an edit or a command may repeat, by keys that the cache holds.

Most actions have none, and then nothing that reads prose is loaded.
"""

import re
from collections.abc import Iterator

from engram_py.actions.gather import Facts
from engram_py.cache.index import Index
from engram_py.guard.rules.triggers import runs_in
from engram_py.model.entry import Entry

_MOST_CANDIDATES = 200


def may_be_repeated(index: Index, facts: Facts) -> list[Entry]:
    rows = {anchor.row for anchor in index.anchors(["repeat"], set(_keys(facts)))}
    return list(index.at(sorted(rows)[-_MOST_CANDIDATES:]).values()) if rows else []


def _keys(facts: Facts) -> Iterator[str]:
    for step in facts.steps:
        yield from (f"command {step.program}", f"name {_joined(step.program)}")
        yield from (f"{kind} {run}" for run in runs_in(step.spellings[0]) for kind in ("$", "code"))
    for name in facts.packages:
        yield f"name {_joined(name)}"
        yield from (f"{kind} {run}" for run in runs_in(name) for kind in ("name", "+"))
    for edit in facts.edits:
        added = edit.added
        yield from (f"{kind} {run}" for run in runs_in(added) for kind in ("+", "code", "name"))
        yield from (
            f"name {_joined(name)}"
            for name in set(re.findall(r"\b[^\W_]++(?:[-_.][^\W_]++)++", added))
        )
        yield from (f"- {run}" for run in runs_in(edit.removed))


def _joined(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
