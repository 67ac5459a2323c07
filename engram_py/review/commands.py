"""Commands that carry out a remedy, written so that they work as printed."""

import json
import shlex
from collections.abc import Sequence

from engram_py.model.entry import Entry
from engram_py.model.fields import RULE_FIELDS, coerce
from engram_py.model.memory import Memory

RUN_FIX = "Run `engram audit --fix`."


def edit_command(before: Memory, after: Memory) -> str:
    """It gives a memory these paths and rules. Empty if it has them."""
    words = []
    if after.paths != before.paths:
        words += ["--paths", _one_value(after.paths)]
    for name in RULE_FIELDS:
        flag = "--trigger" if name == "triggers" else f"--{name.replace('_', '-')}"
        old, new = getattr(before, name), getattr(after, name)
        words += [word for rule in old if rule not in new for word in ("--drop", rule)]
        words += [word for rule in new if rule not in old for word in (flag, rule)]
    return shlex.join(["engram", "edit", str(before.id), *words]) if words else ""


def while_unfrozen(memory_id: int, command: str, reason: str) -> list[str]:
    """`check` refuses an edit of a frozen memory unless an unfreeze comes with it."""
    unfreeze = ["engram", "mark", str(memory_id), "active", "--unfreeze", "--reason", reason]
    return [shlex.join(unfreeze), command, f"engram freeze {memory_id}"]


def _one_value(paths: Sequence[str]) -> str:
    joined = ",".join(paths)
    return joined if coerce("paths", joined) == tuple(paths) else json.dumps(list(paths))


def quoted_edit(entry: Entry, command: str) -> str:
    """For a hint, with the commands around it that a frozen memory needs."""
    commands = while_unfrozen(entry.id, command, "WHY") if entry.status == "frozen" else [command]
    return f"`{' && '.join(commands)}`"
