"""The triggers that a change fires, and the memories that it only resembles."""

from collections.abc import Iterator
from itertools import islice

from engram_py.cache.index import Index
from engram_py.git.changes import FileChange, changes
from engram_py.git.objects import Objects
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.commits import edits_of, is_small
from engram_py.guard.facts.gather import facts_of, in_store
from engram_py.guard.rules.structure import INSTALL_HINT, is_available
from engram_py.guard.rules.triggers import Firing, watched, with_edit_triggers
from engram_py.guard.rules.watch import Watch
from engram_py.guard.verdict import guessed_matches
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.errors import EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.quoting import cite, fact
from engram_py.model.text import clip
from engram_py.model.triggers import Trigger
from engram_py.recall.drift import working_bytes
from engram_py.review.line_numbers import with_line_numbers
from engram_py.review.span import Span

UNFREEZE = (
    "If a person has agreed, record it: `engram mark {0} active --unfreeze --reason WHY`; "
    "`engram freeze {0}` afterwards keeps the rule in force."
)
_IN_FORCE = ("active", "frozen", "disputed", "proposed", "rejected")
_MOST_FIRINGS = 200
_MOST_FILES_INFERRED, _MOST_INFERRED_CHARACTERS = 200, 200_000
_MOST_RELATED = 5


def broken_rules(index: Index, objects: Objects, span: Span, excused: set[int]) -> list[Finding]:
    """An unfreeze excuses this change even if it freezes the rule again."""
    entries = {e.file_path: e for e in with_edit_triggers(index) if e.status in _IN_FORCE}
    memories = [entry.memory for entry in entries.values()]
    if span.whole_files:
        memories = list(map(_with_content_triggers, memories))
    code = _outside_the_store(span.files)
    watches = watched(memories, edits_of(objects, code), objects.repository)
    firings = [list(watch.firings()) for watch in watches]
    if span.second_view is not None and any(firings):
        edits = edits_of(objects, _outside_the_store(span.second_view))
        again = watched(memories, edits, objects.repository)
        firings = list(map(_in_both, firings, again))
    elif moved := _moved_on_the_base(objects, span, code):
        merged = _firings_once_moved(memories, objects, code, moved)
        firings = [
            [*own, *(firing for firing in more if firing not in own)]
            for own, more in zip(firings, merged, strict=True)
        ]

    found: list[tuple[Finding, Firing]] = []
    for watch, fired in zip(watches, firings, strict=True):
        entry = entries[watch.memory.file_path]
        is_enforced = entry.status == "frozen" and entry.id not in excused
        found += _unchecked(entry, watch, is_enforced)
        found += [(_fired(entry, firing, is_enforced), firing) for firing in fired[:_MOST_FIRINGS]]
    if not span.whole_files:
        found += _related(index, objects, code, {finding.ids[0] for finding, _ in found})
    return list(with_line_numbers(objects, code, found))


def first_firings(index: Index, objects: Objects, span: Span) -> dict[str, Firing]:
    """For each memory whose trigger the change fires, by its file, one place where it does."""
    memories = [entry.memory for entry in with_edit_triggers(index) if entry.status in _IN_FORCE]
    code = _outside_the_store(span.files)
    edits = edits_of(objects, code if span.head_commit else _with_working_text(objects, code))
    first: dict[str, Firing] = {}
    for watch in watched(memories, edits, objects.repository):
        for firing in islice(watch.firings(), 1):
            first.setdefault(watch.memory.file_path, firing)
    return first


def _with_working_text(objects: Objects, files: list[FileChange]) -> Iterator[FileChange]:
    """Git holds no content for a file that has changed since it was staged."""
    for file in files:
        if file.new_blob or file.deleted:
            yield file
        elif (data := working_bytes(objects.repository, file.path)) is not None:
            yield file._replace(new_blob=objects.loose(data).oid)


def _with_content_triggers(memory: Memory) -> Memory:
    """A file that merely exists cannot break a rule about changing it."""
    kept = [t for t in memory.triggers if Trigger.parse(t).type in ("text", "package", "code")]
    return memory._replace(triggers=tuple(kept))


def _outside_the_store(files: list[FileChange]) -> list[FileChange]:
    return [file for file in files if not (in_store(file.path) and in_store(file.old_path))]


def _moved_on_the_base(objects: Objects, span: Span, code: list[FileChange]) -> dict[str, str]:
    """New names by old, of the changed files that the base has renamed since the fork."""
    if not span.base_commit or span.base_commit == span.fork_commit:
        return {}
    changed = {file.path for file in code if file.path == file.old_path}
    on_base = changes(objects.repository, span.fork_commit, span.base_commit)
    return {f.old_path: f.path for f in on_base if f.status == "R" and f.old_path in changed}


def _firings_once_moved(
    memories: list[Memory], objects: Objects, code: list[FileChange], moved: dict[str, str]
) -> Iterator[list[Firing]]:
    """A merge carries the change to the file's new name, which is the one in the base's rules."""
    merged = [
        file._replace(path=new, old_path=new) if (new := moved.get(file.path)) else file
        for file in code
    ]
    on_branch = {new: old for old, new in moved.items()}
    for watch in watched(memories, edits_of(objects, merged), objects.repository):
        yield [f._replace(path=on_branch[f.path]) for f in watch.firings() if f.path in on_branch]


def _in_both(firings: list[Firing], again: Watch) -> list[Firing]:
    others = set(again.firings())
    if again.trigger.type in ("removes", "needs"):  # these fire on a file, and cite any line
        paths = {other.path for other in others}
        return [firing for firing in firings if firing.path in paths]
    return [firing for firing in firings if firing in others]


def _unchecked(entry: Entry, watch: Watch, is_enforced: bool) -> Iterator[tuple[Finding, Firing]]:
    """A frozen rule that could not be checked must not pass for one that holds."""
    if watch.trigger.type == "code" and not is_available():
        path, why, hint = entry.file_path, "ast-grep is not installed", INSTALL_HINT
    elif watch.doubt:
        path, trouble = watch.doubt
        why = f"in {path} {trouble}"
        hint = f"If the rule is not meant for that file, add `!{path}` to its paths."
    else:
        return
    message = f"`{clip(watch.written, 80)}` of {named(entry.memory)} was not checked: {why}"
    if is_enforced:
        raise EnvironmentProblem(message, hint=hint)
    yield Finding("unchecked", WARNING, message, hint, path, 1, (entry.id,)), Firing("")


def _fired(entry: Entry, firing: Firing, is_enforced: bool) -> Finding:
    message = f"this fires `{clip(firing.trigger, 80)}`: {_described(entry)}"
    code, severity, hint = "trigger", WARNING, "Take another way, or say what changed."
    if is_enforced:
        code, severity, hint = "frozen-trigger", ERROR, UNFREEZE.format(entry.id)
    elif entry.status == "frozen":
        hint = "This change unfreezes it."
    return Finding(code, severity, message, hint, firing.path, 1, (entry.id,))


def _related(
    index: Index, objects: Objects, code: list[FileChange], reported: set[int]
) -> list[tuple[Finding, Firing]]:
    """Each memory once, where it matches best; a large diff resembles everything a little."""
    small = islice((file for file in code if is_small(objects, file)), _MOST_FILES_INFERRED)
    matches = [
        (match, edit.path)
        for edit in edits_of(objects, small)
        if len(edit.added or "") + len(edit.removed) <= _MOST_INFERRED_CHARACTERS
        for match in guessed_matches(index, facts_of(Action(edits=[edit]), objects.repository))
        if match.verdict and match.entry.id not in reported
    ]
    best: dict[int, Finding] = {}
    for match, path in sorted(matches, key=lambda pair: (-pair[0].verdict, -pair[0].strength)):
        message = f"{match.reason}, so this may bear on it: {_described(match.entry)}"
        ids = (match.entry.id,)
        found = Finding("related", WARNING, message, "Check that it fits.", path, 1, ids)
        best.setdefault(match.entry.id, found)
    return [(found, Firing("")) for found in best.values()][:_MOST_RELATED]


def _described(entry: Entry) -> str:
    return f"{fact(entry)} {cite(entry, [entry.kind, *entry.labels])}"
