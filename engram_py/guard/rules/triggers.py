"""A memory's explicit rules, against an action or against the edits of commits."""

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
from engram_py.model.paths import in_scope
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
    rows = index.with_triggers(["code"], "") if facts.edits else []
    if not rows:
        return []
    from engram_py.guard.rules.structure import is_available, language_of

    if is_available():
        return []
    paths = [edit.path for edit in facts.edits if edit.added and language_of(edit.path)]
    return [e for e in _rules_at(index, rows) if any(in_scope(e.memory.paths, p) for p in paths)]


def _suspects(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a trigger whose clue stands somewhere in the action."""
    texts = [spelling for step in facts.steps for spelling in (*step.spellings, step.message)]
    texts += [package.name for package in facts.packages]
    texts += [proposal.brought_in for proposal in facts.proposals]
    texts += [side for edit in facts.edits for side in edit.sides]
    types = ["command", *(EDIT_TYPES if facts.edits else ("package", "text"))]
    words = set(folded(" ".join(texts)).split())
    return _rules_at(index, index.with_triggers(types, " ".join(words)))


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
