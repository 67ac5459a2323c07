"""Warnings about a memory that is valid, and may not do what its author expects."""

import os
import re
from collections.abc import Iterator, Sequence

from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.paths import fixed_part
from engram_py.model.text import clip

_REGEX_SIGNS = ("\\(", "\\.", "\\s", "\\b", "\\w", "\\d", "(.*)", ".+")
_VERSION = r"(?<!^package)[<>=~^@:]\s*v?\d"


def advice(repository: Repository, entry: Entry, replaced: Sequence[Entry]) -> Iterator[str]:
    memory = entry.memory
    if entry.status == "expired" and memory.kind != "change":
        yield f"it expired on {entry.expires}, so it is hidden already."
    if memory.expires and memory.status == "frozen":
        yield "a frozen memory does not expire until it is unfrozen."
    for trigger in memory.triggers:
        if any(sign in trigger for sign in _REGEX_SIGNS):
            yield f"triggers are globs, and {trigger} looks like a regular expression."
        if trigger.startswith("package:") and re.search(_VERSION, trigger):
            yield f"{trigger} fires on every version. A text: trigger can name one."
    for path in memory.paths if any(t.startswith("text:") for t in memory.triggers) else ():
        if not os.path.lexists(repository.path(fixed_part(path))):
            yield f"{path} does not exist, and its text: triggers fire only within its paths."
    for older in replaced:
        if memory.kind == "handoff" and older.memory.author not in ("", memory.author):
            yield (
                f"it replaces {clip(older.memory.author, 40)}'s handoff on this branch, "
                f'#{older.id}: "{clip(older.memory.next or older.title, 100)}".'
            )
        lost = [
            n for n in ("triggers", "paths") if getattr(older.memory, n) and not getattr(memory, n)
        ]
        if lost and memory.kind not in ("handoff", "change"):
            yield (
                f"#{older.id} had {' and '.join(lost)}, and this has none. If they still apply, "
                f"give them with `engram edit {entry.id} --trigger RULE --paths A,B`."
            )
