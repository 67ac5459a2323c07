"""A memory's explicit rules, against an action or against the edits of commits."""

import re
from collections.abc import Iterable, Iterator, Sequence

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.gather import Facts
from engram_py.guard.rules.patterns import folded, lines_with, names_package, runs
from engram_py.guard.rules.watch import Firing as Firing
from engram_py.guard.rules.watch import Watch
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.paths import covers, in_scope
from engram_py.model.triggers import EDIT_TYPES, Trigger

UNGUARDED_KINDS = ("idea", "change")


def fired(index: Index, facts: Facts) -> Iterator[tuple[Entry, Firing]]:
    for entry in _suspects(index, facts):
        yield from ((entry, firing) for firing in firings(entry.memory, facts))


def firings(memory: Memory, facts: Facts) -> Iterator[Firing]:
    for written in memory.triggers:
        if _is_run_or_proposed(Trigger.parse(written), memory.paths, facts):
            yield Firing(written)
    for watch in watched([memory], facts.edits, facts.repository):
        yield from watch.firings()


def watched(
    memories: Iterable[Memory], edits: Iterable[Edit], repository: Repository
) -> list[Watch]:
    """Each trigger that an edit can fire, once it has seen them all. `edits` may be a stream."""
    watches = [
        Watch(memory, written, repository)
        for memory in memories
        for written in memory.triggers
        if (trigger := Trigger.parse(written)).pattern and trigger.type in EDIT_TYPES
    ]
    for edit in edits if watches else ():
        for watch in watches:
            watch.read(edit)
    return watches


def with_edit_triggers(index: Index) -> list[Entry]:
    anchors = index.anchors_within([f"trigger:{type_}" for type_ in EDIT_TYPES], "")
    return _rules_at(index, [anchor.row for anchor in anchors])


def unchecked(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a `code:` trigger that applies here, when ast-grep is not installed."""
    if not facts.edits or not index.has_trigger("code"):
        return []
    from engram_py.guard.rules.structure import is_available, language_of

    paths = [edit.path for edit in facts.edits if edit.added and language_of(edit.path)]
    if not paths or is_available():
        return []
    entries = _rules_at(index, [anchor.row for anchor in index.anchors(["trigger:code"])])
    return [entry for entry in entries if any(in_scope(entry.memory.paths, p) for p in paths)]


def _suspects(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a trigger whose clues all stand somewhere in the action."""
    texts = [spelling for step in facts.steps for spelling in (*step.spellings, step.message)]
    texts += [package.name for package in facts.packages]
    texts += [proposal.brought_in for proposal in facts.proposals]
    for edit in facts.edits:
        texts += [edit.path, edit.old_path, *edit.sides]
    types = ["command", *(EDIT_TYPES if facts.edits else ("package", "text"))]
    # Each trigger searches this text, so nothing stands in it twice.
    tokens = " ".join(set(folded(" ".join(texts)).split()))
    runs = " ".join(set(re.findall(r"[^\W_]+", tokens)))
    anchors = index.with_triggers(types, runs)
    # Deleting a folder fires the triggers on files within it, whose names the action lacks.
    gone = [edit.path for edit in facts.edits if edit.deletes]
    gone += [edit.old_path for edit in facts.edits if edit.old_path]
    for anchor in index.anchors(["trigger:edit"]) if gone else ():
        file = anchor.value
        if any(covers(path, file) or covers(path.lower(), file.lower()) for path in gone):
            anchors.append(anchor)
    return _rules_at(index, [anchor.row for anchor in anchors])


def _rules_at(index: Index, rows: list[int]) -> list[Entry]:
    entries = index.at(rows).values() if rows else ()
    return [entry for entry in entries if entry.kind not in UNGUARDED_KINDS]


def _is_run_or_proposed(trigger: Trigger, paths: Sequence[str], facts: Facts) -> bool:
    type_, pattern = trigger
    if not pattern:
        return False
    if type_ == "command":
        return any(runs(pattern, step) for step in facts.steps)
    if type_ == "package":
        names = [package.name for package in facts.packages if not package.path]
        names += [word for proposal in facts.proposals for word in proposal.names]
        return any(names_package(pattern, name) for name in names)
    if type_ == "text" and (not facts.files or any(in_scope(paths, f) for f in facts.files)):
        return any(lines_with(pattern, proposal.brought_in) for proposal in facts.proposals)
    return False
