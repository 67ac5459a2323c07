"""A memory's triggers against a whole action: its commands, its proposals and its edits."""

import re
from collections.abc import Iterable, Iterator, Sequence

from engram_py.actions.gather import Facts
from engram_py.cache.index import Index
from engram_py.guard.rules.firing import Findings, Firing, Setting, Unchecked
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.triggers import EDIT_TYPES, Trigger
from engram_py.text.globs import composed, covers, in_scope

UNGUARDED_KINDS = ("idea", "change")
# A host gives a hook 15 seconds, and then lets the action through without a word.
_SECONDS = 6.0
_MOST_FIRINGS = 5


def suspects(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a trigger whose clues all stand somewhere in the action."""
    if any(edit.too_large for edit in facts.edits):
        return rules_of_types(index, ("command", *EDIT_TYPES))
    texts = [spelling for step in facts.steps for spelling in (*step.spellings, step.message)]
    texts += [*facts.packages, *(proposal.brought_in for proposal in facts.proposals)]
    for edit in facts.edits:
        texts += [edit.path, edit.old_path, *edit.sides]
    types = ["command", *(EDIT_TYPES if facts.edits else ("package", "text"))]
    anchors = index.with_triggers(types, " ".join(runs_in(" ".join(texts))))
    # Deleting a folder fires the triggers on files within it, whose names the action may lack.
    gone = [edit.old_path or edit.path for edit in facts.edits if edit.deletes or edit.old_path]
    for anchor in index.anchors(["trigger:edit"]) if gone else ():
        file = anchor.value
        if any(covers(path, file) or covers(path.lower(), file.lower()) for path in gone[:100]):
            anchors.append(anchor)
    return _rules_at(index, [anchor.row for anchor in anchors])


def runs_in(text: str) -> set[str]:
    """Return the text's runs of letters and digits, in lower case."""
    tokens = " ".join(set(composed(text).lower().split()))
    return set(re.findall(r"[^\W_]+", tokens))


def rules_of_types(index: Index, types: Sequence[str] = EDIT_TYPES) -> list[Entry]:
    anchors = index.anchors([f"trigger:{type_}" for type_ in types])
    return _rules_at(index, [anchor.row for anchor in anchors])


def _rules_at(index: Index, rows: list[int]) -> list[Entry]:
    entries = index.at(rows).values() if rows else ()
    return [entry for entry in entries if entry.kind not in UNGUARDED_KINDS]


def fired(
    memories: Iterable[Memory], facts: Facts, setting: Setting, on_files: Setting
) -> Findings:
    """`setting` is for commands, and `on_files` for edits: one edit is not the whole change."""
    memories = list(memories)
    found = Findings([], [])
    for memory in memories if facts.steps or facts.proposals else ():
        for written in memory.triggers:
            _try_on_commands(memory, written, facts, setting, found)
    if memories and facts.edits:
        from engram_py.guard.rules.matcher import match

        edits = list(facts.edits)
        more = match(
            facts.repository, memories, edits, on_files, most=_MOST_FIRINGS, seconds=_SECONDS
        )
        return Findings(found.firings + more.firings, found.unchecked + more.unchecked)
    return found


def firings(memory: Memory, facts: Facts) -> list[Firing]:
    """Return one memory's firings that have no exception and need no context beyond the action."""
    return [
        one for one in fired([memory], facts, Setting(), Setting()).firings if not one.allowance
    ]


def _try_on_commands(
    memory: Memory, written: str, facts: Facts, setting: Setting, found: Findings
) -> None:
    from engram_py.guard.rules.regexes import Regexes, Unreadable

    trigger = Trigger.parse(written)
    said = list(_meeting(trigger, memory.paths, facts)) if trigger.pattern else []
    try:
        if trigger.unless:
            regexes = Regexes()
            said = [text for text in said if not regexes.finds(trigger.unless, text)]
    except Unreadable as why:
        found.unchecked.append(Unchecked(memory, written, "", str(why)))
        return
    if said and setting.lets_fire(trigger):
        found.firings.append(Firing(memory, written))


def _meeting(trigger: Trigger, paths: Sequence[str], facts: Facts) -> Iterator[str]:
    """Each command or proposal that the trigger's subject covers."""
    from engram_py.actions.effects import packages_added
    from engram_py.guard.rules.patterns import holds_text, names_package, runs

    type_, pattern = trigger.type, trigger.pattern
    if trigger.removed or trigger.needs or trigger.region:
        return
    has_succeeded = False
    for step in facts.steps:
        # As in `make test && git commit`, with nothing written in between.
        has_succeeded = has_succeeded and step.needs_success and not step.outputs
        if has_succeeded or (has_succeeded := bool(trigger.after) and runs(trigger.after, step)):
            continue
        names = packages_added(step) if type_ == "package" else ()
        if any(names_package(pattern, n) for n in names) or (
            type_ == "command" and runs(pattern, step)
        ):
            yield f"{step.spellings[0]} {step.message}".rstrip()
    is_in_scope = not facts.files or any(in_scope(paths, file) for file in facts.files)
    for proposal in facts.proposals:
        names = proposal.names if type_ == "package" else ()
        holds = type_ == "text" and is_in_scope and holds_text(pattern, proposal.brought_in)
        if holds or any(names_package(pattern, name) for name in names):
            yield proposal.text
