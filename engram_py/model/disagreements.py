"""The findings for each way in which memory files can disagree."""

from collections.abc import Collection, Sequence

from engram_py.model.entry import Entry
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.remedy import WHY, Remedy, engram
from engram_py.text.lines import clip

_MOST_NAMED = 5


def named(memory: Memory) -> str:
    return f'#{memory.id} "{clip(memory.title, 80)}"'


def _all_named(memories: Sequence[Memory]) -> str:
    names = [named(memory) for memory in memories[:_MOST_NAMED]]
    if len(memories) > _MOST_NAMED:
        names.append(f"{len(memories) - _MOST_NAMED} more")
    return " and ".join(names)


def _about(
    memories: Sequence[Memory], code: str, severity: str, message: str, hint: str, *remedies: Remedy
) -> Finding:
    # A finding that involves a private file belongs to that file, and so stays private.
    owner = max(reversed(memories), key=lambda memory: memory.private)
    ids = tuple(dict.fromkeys(memory.id for memory in memories))
    return Finding(code, severity, message, hint, owner.file_path, 1, ids, remedies)


def duplicate_id(same: Sequence[Memory]) -> Finding:
    files = " and ".join(memory.file_path for memory in same)
    return _about(
        same,
        "duplicate-id",
        ERROR,
        f"{files} share the id {same[0].id}",
        "Run `engram renumber`, or delete one if they say the same thing.",
    )


def self_reference(memory: Memory) -> Finding:
    message = f"{named(memory)} refers to itself, which has no effect"
    return _about([memory], "self-reference", ERROR, message, "Remove its own id from the file.")


def ambiguous_reference(memory: Memory, other_id: int) -> Finding:
    return _about(
        [memory],
        "ambiguous-reference",
        ERROR,
        f"{named(memory)} refers to {other_id}, which several files use",
        "Run `engram renumber`, which also moves the references.",
    )


def cycle(members: Sequence[Memory]) -> Finding:
    return _about(
        members,
        "cycle",
        ERROR,
        f"{_all_named(members)} supersede each other, so none is hidden",
        "Remove the newer id from the older file's `supersedes`.",
    )


def rival_changes(target: Memory, live: Sequence[Memory], statuses: Collection[str]) -> Finding:
    is_frozen = "frozen" in statuses
    settle = engram("mark", target.id, "STATUS", *WHY, *(["--unfreeze"] if is_frozen else []))
    return _about(
        [target, *live],
        "conflict",
        ERROR,
        f"changes to {named(target)} disagree: {' or '.join(sorted(statuses))}",
        f"A person settles it with {settle}." if is_frozen else f"Settle it with {settle}.",
        settle,
    )


def rival_successors(rivals: Sequence[Memory], origin: Memory | None, frozen: set[int]) -> Finding:
    cause = f": each replaces {named(origin)}" if origin else ""
    private = [rival.id for rival in rivals if rival.private]
    if 0 < len(private) < len(rivals):
        picks = [engram("resolve", private[0], "--reject", *WHY)]
        opening = "A private memory cannot overrule a shared one: run"
    else:
        picks = [_accepting(rival, frozen) for rival in rivals[:_MOST_NAMED]]
        opening = "A person picks one with" if frozen else "Pick one with"
    keep = engram("resolve", [*private, rivals[-1].id][0], "--keep-both", *WHY)
    hint = f"{opening} {' or '.join(map(str, picks))}, or keep both with {keep}."
    return _about(
        rivals, "conflict", ERROR, f"{_all_named(rivals)} disagree{cause}", hint, *picks, keep
    )


def _accepting(rival: Memory, frozen: set[int]) -> Remedy:
    overrules = ["--unfreeze"] if frozen - {rival.id} else []
    return engram("resolve", rival.id, "--accept", *WHY, *overrules)


def parked(memory: Memory, frozen: Sequence[Memory]) -> Finding:
    reject = engram("resolve", memory.id, "--reject", *WHY)
    accept = engram("resolve", memory.id, "--accept", "--unfreeze", *WHY)
    message = f"{named(memory)} is parked: it goes against frozen {_all_named(frozen)}"
    hint = f"A person decides: {reject}, or {accept}."
    return _about([*frozen, memory], "parked", WARNING, message, hint, reject, accept)


def contradiction(asker: Entry, refuser: Entry, trigger: str) -> Finding:
    older, newer = sorted((asker, refuser), key=lambda entry: entry.id)
    clash = f"{_with_freeze(asker)} prescribes what {_with_freeze(refuser)} forbids"
    message = f"contradiction: {clash} ({clip(trigger, 80)})"
    hint, remedies = _settling(older, newer)
    return _about([older.memory, newer.memory], "contradiction", WARNING, message, hint, *remedies)


def _with_freeze(entry: Entry) -> str:
    return f"frozen {named(entry.memory)}" if entry.is_frozen else named(entry.memory)


def _settling(older: Entry, newer: Entry) -> tuple[str, list[Remedy]]:
    # First the memory that is easiest to retire: not frozen, not shared, or else the older.
    sides = sorted((older, newer), key=lambda e: (e.status == "frozen", not e.memory.private))
    retire = [engram("mark", side.id, "superseded", *WHY, *unfreezing(side)) for side in sides]
    is_frozen = "frozen" in (older.status, newer.status)
    if sides[0].status == "frozen":
        hint = f"A person retires one, as with {retire[0]}"
    elif is_frozen:
        hint = f"Only a person may overrule a frozen memory: retire the other with {retire[0]}"
    else:
        hint = f"Retire the one that no longer holds, as with {retire[0]}"
    if older.memory.personal != newer.memory.personal:
        return f"{hint}.", retire  # no file may name both
    # A shared file may not name a private one.
    keeper = max(newer, older, key=lambda entry: entry.memory.private)
    keep = engram("resolve", keeper.id, "--keep-both", *WHY, *unfreezing(sides[1]))
    who = "a person runs" if is_frozen else "run"
    return f"{hint}; if both stand, {who} {keep}.", [retire[0], keep, retire[1]]


def unfreezing(entry: Entry) -> list[str]:
    """The flag that a command needs to change this memory."""
    return ["--unfreeze"] if entry.is_frozen else []
