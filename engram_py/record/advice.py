"""Warnings about a memory that is valid, and may not do what its author expects."""

from collections.abc import Iterator, Sequence

from engram_py.model.entry import Entry

_REGEX_SIGNS = ("\\(", "\\.", "\\s", "\\b", "\\w", "\\d", "(.*)", ".+")


def advice(entry: Entry, replaced: Sequence[Entry]) -> Iterator[str]:
    memory = entry.memory
    if entry.status == "expired" and memory.kind != "change":
        yield f"it expired on {entry.expires}, so it is hidden already."
    if memory.expires and memory.status == "frozen":
        yield "a frozen memory does not expire until it is unfrozen."
    for trigger in memory.triggers:
        if any(sign in trigger for sign in _REGEX_SIGNS):
            yield f"triggers are globs, and {trigger} looks like a regular expression."
    for older in replaced:
        lost = [
            n for n in ("triggers", "paths") if getattr(older.memory, n) and not getattr(memory, n)
        ]
        if lost and memory.kind not in ("handoff", "change"):
            yield (
                f"#{older.id} had {' and '.join(lost)}, and this has none. If they still apply, "
                f"add them with `engram edit {entry.id}`."
            )
