"""Commands that carry out a remedy, written so that they work as printed."""

import json
from collections.abc import Sequence

from engram_py.model.disagreements import unfreezing
from engram_py.model.entry import Entry
from engram_py.model.fields import RULE_FIELDS, coerce
from engram_py.model.memory import Memory
from engram_py.model.remedy import WHY, Remedy, engram

RUN_FIX = "Run `engram audit --fix`."


def edit_command(entry: Entry, after: Memory) -> Remedy:
    """Return an `engram edit` to the paths and rules of `after`; empty if they are the same."""
    before, words = entry.memory, []
    if after.paths != before.paths:
        words += ["--paths", _one_value(after.paths)]
    for name in RULE_FIELDS:
        flag = "--trigger" if name == "triggers" else f"--{name.replace('_', '-')}"
        old, new = getattr(before, name), getattr(after, name)
        words += [word for rule in old if rule not in new for word in ("--drop", rule)]
        words += [word for rule in new if rule not in old for word in (flag, rule)]
    return engram("edit", entry.id, *words, *unfreezing(entry)) if words else Remedy(())


def mark_stale(entry: Entry) -> Remedy:
    return engram("mark", entry.id, "stale", *unfreezing(entry), *WHY)


def _one_value(paths: Sequence[str]) -> str:
    joined = ",".join(paths)
    return joined if coerce("paths", joined) == tuple(paths) else json.dumps(list(paths))
