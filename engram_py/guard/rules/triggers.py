"""A memory's explicit rules: one function for each type of trigger."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.guard.facts.action import Edit, squeezed, tally, uncancelled
from engram_py.guard.facts.gather import Facts, in_store
from engram_py.guard.rules.patterns import lines_with, names_package, names_path, runs
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.paths import covers, in_scope, is_left_out
from engram_py.model.triggers import NEEDS, SCOPED_TYPES, Trigger

# Where a rule fires: a file and one of its lines, either of which may be unknown.
_Places = Iterator[tuple[str, str]]


class Firing(NamedTuple):
    trigger: str
    path: str = ""
    # The added line that fired it; for `removes:`, the removed one.
    line: str = ""


def fired(index: Index, facts: Facts) -> Iterator[tuple[Entry, Firing]]:
    for entry in _suspects(index, facts):
        yield from ((entry, firing) for firing in firings(entry.memory, facts))


def firings(memory: Memory, facts: Facts) -> Iterator[Firing]:
    for written in memory.triggers:
        type_, pattern = Trigger.parse(written)
        if pattern and type_ in _RULES:
            # Other types apply everywhere but in the files that are left out.
            scope = [p for p in memory.paths if type_ in SCOPED_TYPES or p.startswith("!")]
            yield from (Firing(written, *place) for place in _RULES[type_](pattern, facts, scope))


def unchecked(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a `code:` trigger that applies here, when ast-grep is not installed."""
    rows = index.with_triggers(["code"], "") if facts.edits else []
    if not rows:
        return []
    from engram_py.guard.rules.structure import is_available, language_of

    if is_available():
        return []
    return [
        entry
        for entry in index.at(rows).values()
        if any(e.added and language_of(e.path) for e in _edits(facts, entry.memory.paths))
    ]


def _suspects(index: Index, facts: Facts) -> list[Entry]:
    """Memories with a trigger whose clue stands somewhere in the action."""
    texts = [spelling for step in facts.steps for spelling in step.spellings]
    texts += [package.name for package in facts.packages]
    texts += [proposal.brought_in for proposal in facts.proposals]
    for edit in facts.edits:
        texts += [edit.added or "", edit.removed, _continued(edit.sides[1])]
    types = [type_ for type_ in _RULES if facts.edits or type_ not in ("edit", "code")]
    rows = index.with_triggers(types, " ".join(set(" ".join(texts).lower().split())))
    entries = index.at(rows).values() if rows else ()
    return [entry for entry in entries if entry.kind not in ("idea", "change")]


def _command(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    if any(runs(pattern, step) for step in facts.steps):
        yield "", ""


def _package(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    for name, path in facts.packages:
        if names_package(pattern, name) and not is_left_out(scope, path):
            yield path, ""
    said = (word for proposal in facts.proposals for word in proposal.brought_in.split())
    if any(names_package(pattern, word.strip(".,;:!?`'\"()").removesuffix("'s")) for word in said):
        yield "", ""


def _edit(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    for edit in facts.edits:
        if not edit.path or is_left_out(scope, edit.path):
            continue
        deletes_its_folder = edit.deletes and covers(edit.path, pattern)
        if deletes_its_folder or names_path(pattern, edit.path, facts.repository):
            yield edit.path, ""


def _text(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    for edit, added, _ in _changed_lines(pattern, facts, scope):
        yield from ((edit.path, line) for line in added or _newly_continued(pattern, edit))
    applies = any(in_scope(scope, path) for path in facts.files) or not facts.files
    if applies and any(lines_with(pattern, p.brought_in) for p in facts.proposals):
        yield "", ""


def _removes(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    for edit, added, removed in _changed_lines(pattern, facts, scope):
        if len(removed) > len(added):
            yield edit.path, removed[0]


def _needs(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    subject, _, companion = pattern.partition(NEEDS)
    companion = companion.strip()
    for edit, added, removed in _changed_lines(subject, facts, scope):
        if not added or not companion or lines_with(companion, edit.added or ""):
            continue
        # Rewording a line that was there already, as in a rename, adds no new one.
        if len(added) > len(removed) or lines_with(companion, edit.removed):
            yield edit.path, added[0]


def _code(pattern: str, facts: Facts, scope: Sequence[str]) -> _Places:
    from engram_py.guard.rules.structure import added_matches

    edits = _edits(facts, scope)
    taken_out = {edit.path: squeezed(edit.removed) for edit in edits}
    for edit in edits:
        for line in added_matches(pattern.strip(), edit):
            elsewhere = (text for path, text in taken_out.items() if path != edit.path)
            if not any(squeezed(line) in text for text in elsewhere):
                yield edit.path, line


def _edits(facts: Facts, scope: Sequence[str]) -> list[Edit]:
    """The store is left out, since its files quote the rules."""
    return [
        edit
        for edit in facts.edits
        if not edit.path or (in_scope(scope, edit.path) and not in_store(edit.path))
    ]


def _changed_lines(
    pattern: str, facts: Facts, scope: Sequence[str]
) -> list[tuple[Edit, list[str], list[str]]]:
    """Each edit's added and removed lines with the pattern, less those that only changed file."""
    changes = [
        (edit, lines_with(pattern, edit.added or ""), lines_with(pattern, edit.removed))
        for edit in _edits(facts, scope)
    ]
    arriving = tally(line for _, added, _ in changes for line in added)
    leaving = tally(line for _, _, removed in changes for line in removed)
    return [
        (edit, uncancelled(added, leaving), uncancelled(removed, arriving))
        for edit, added, removed in changes
    ]


def _continued(text: str) -> str:
    """The statements that a backslash carries over several lines, each on one line."""
    if "\\\n" not in text:
        return ""
    lines = text.replace("\\\n", "\0").split("\n")
    return "\n".join(line.replace("\0", " ") for line in lines if "\0" in line)


def _newly_continued(pattern: str, edit: Edit) -> list[str]:
    """Statements in which the pattern spans a line break."""
    before, after = edit.sides
    if not (spanning := lines_with(pattern, _continued(after))) or lines_with(pattern, after):
        return []
    return spanning[len(lines_with(pattern, _continued(before))) :]


_RULES: dict[str, Callable[[str, Facts, Sequence[str]], _Places]] = {
    "command": _command,
    "package": _package,
    "edit": _edit,
    "text": _text,
    "removes": _removes,
    "needs": _needs,
    "code": _code,
}
