"""Warnings about a memory that is valid, and may not do what its author expects."""

from collections.abc import Iterator, Sequence

from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.text import clip
from engram_py.record.rule_advice import rule_advice

# The kinds that say what not to do.
_GUARDED_KINDS = ("decision", "constraint", "rejection", "attempt", "trap")
_GUARD_FLAGS = {
    "triggers": "--trigger RULE",
    "paths": "--paths A,B",
    "against": "--against EXAMPLE",
    "fine": "--fine EXAMPLE",
}


def advice(repository: Repository, entry: Entry, replaced: Sequence[Entry]) -> Iterator[str]:
    memory = entry.memory
    if entry.status == "expired" and memory.kind != "change":
        yield f"it expired on {entry.expires}, so it is hidden already."
    if memory.expires and memory.status == "frozen":
        yield "a frozen memory does not expire until it is unfrozen."
    yield from rule_advice(repository, memory)
    for older in replaced:
        if memory.kind == "handoff" and older.memory.author not in ("", memory.author):
            yield (
                f"it replaces {clip(older.memory.author, 40)}'s handoff on this branch, "
                f'#{older.id}: "{clip(older.memory.next or older.title, 100)}".'
            )
        lost = [n for n in _GUARD_FLAGS if getattr(older.memory, n) and not getattr(memory, n)]
        if lost and memory.kind not in ("handoff", "change"):
            flags = " ".join(_GUARD_FLAGS[name] for name in lost)
            yield (
                f"#{older.id} had {' and '.join(lost)}, and this has none. If they still apply, "
                f"give them with `engram edit {entry.id} {flags}`."
            )


def request_for_rules(entry: Entry) -> str | None:
    memory = entry.memory
    if memory.triggers or memory.against or memory.kind not in _GUARDED_KINDS or not entry.in_force:
        return None
    command = f"engram edit {entry.id} --trigger RULE --against EXAMPLE --fine EXAMPLE"
    if entry.is_frozen:
        return f"it is frozen without rules for guard. A person can add them: {command} --unfreeze"
    return f"give guard rules for it: {command}"


def lacks_rules(entry: Entry) -> bool:
    """Frozen memories do not count, since an agent may not edit them."""
    return not entry.is_frozen and bool(request_for_rules(entry))
