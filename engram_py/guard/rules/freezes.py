"""Attempts to lift a freeze, whether by command or by touching the files that hold it."""

from collections.abc import Iterator

from engram_py.actions.action import Edit
from engram_py.actions.gather import Facts, in_store
from engram_py.cache.index import Filter, Index
from engram_py.guard.rules.firing import MARK
from engram_py.model.entry import Entry
from engram_py.model.memory import MEMORIES_DIR
from engram_py.text.globs import covers, fixed_part


def unfreezes(facts: Facts) -> bool:
    by_command = any(
        step.program in ("engram", "engram_py") and "--unfreeze" in step.arguments
        for step in facts.steps
    )
    by_file = any(in_store(e.path) and "unfreeze" in _header_keys(e) for e in facts.edits)
    return by_command or by_file or any("unfreez" in p.text.lower() for p in facts.proposals)


def _header_keys(edit: Edit) -> list[str]:
    lines = edit.added.lower().split("\n")
    return [line.partition(":")[0].strip(" \"'") for line in lines if ":" in line]


def overridden(index: Index, facts: Facts) -> Iterator[tuple[Entry, str]]:
    """Yield each frozen memory that the action would get round, with how."""
    for entry in _tampered(index, facts):
        yield entry, "it changes a file that holds this freeze"
    if ids := _excepted_ids(facts):
        frozen = (entry for entry in index.with_ids(ids) if entry.is_frozen)
        yield from ((entry, "it makes an exception to this frozen rule") for entry in frozen)


def _excepted_ids(facts: Facts) -> set[int]:
    edits = [edit for edit in facts.edits if MARK in (edit.after or "") and not in_store(edit.path)]
    steps = [step for step in facts.steps if step.program == "git"]
    messages = [
        text for step in steps for text in (*step.arguments, step.fed) if MARK in text.lower()
    ]
    if not edits and not messages:
        return set()
    from engram_py.guard.rules.exceptions import allowances_added, allowances_in_message

    found = [one for edit in edits for one in allowances_added(edit)]
    found += [one for message in messages for one in allowances_in_message(message)]
    return {allowance.memory_id for allowance in found}


def _tampered(index: Index, facts: Facts) -> Iterator[Entry]:
    """Frozen memories whose file, or one of whose changes, the action edits or deletes."""
    touched = [edit.path for edit in facts.edits if _reaches_store(edit)]
    if not touched:
        return
    frozen = index.entries(Filter(statuses=["frozen"]))
    changes = [e for e in index.linking_to(entry.id for entry in frozen) if e.kind == "change"]
    for entry in frozen:
        files = [entry.file_path, *(c.file_path for c in changes if c.memory.target == entry.id)]
        if any(covers(path, file) for path in touched for file in files):
            yield entry


def _reaches_store(edit: Edit) -> bool:
    if not edit.deletes:
        return in_store(edit.path)
    folder = fixed_part(edit.path)
    return in_store(edit.path) or folder in (MEMORIES_DIR, MEMORIES_DIR.partition("/")[0])
