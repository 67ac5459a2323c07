"""The triggers that a change fires, and the memories that it only resembles."""

from collections.abc import Iterator
from itertools import islice

from engram_py.actions.action import Action
from engram_py.actions.commits import edits_of, is_small
from engram_py.actions.gather import facts_of, in_store
from engram_py.cache.index import Index
from engram_py.git.changes import FileChange, changes
from engram_py.git.objects import Objects
from engram_py.guard.rules.exceptions import allowances_added
from engram_py.guard.rules.firing import MARK, Findings, Firing, Setting, Unchecked
from engram_py.guard.rules.matcher import match
from engram_py.guard.rules.triggers import rules_of_types
from engram_py.guard.verdict import guessed_matches
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.errors import EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.quoting import cite, fact
from engram_py.model.triggers import Trigger, readable
from engram_py.recall.checks import checked
from engram_py.review.excuses import commits_in, excused, place_of
from engram_py.review.span import Span
from engram_py.store.config import CONFIG_PATH, parse_config
from engram_py.text.lines import clip

UNFREEZE = (
    "If a person has agreed, record it: `engram mark {0} active --unfreeze --reason WHY`; "
    "`engram freeze {0}` afterwards keeps the rule in force."
)
_MOST_FILES_INFERRED, _MOST_INFERRED_CHARACTERS = 200, 200_000
_MOST_RELATED = 5
_REVIEW_IT = "Make sure that the reason holds."


def broken_rules(
    index: Index, objects: Objects, span: Span, unfrozen: set[int], *, strict: bool
) -> list[Finding]:
    """Return findings for the rules that the change breaks or may repeat.

    A rule in `unfrozen` is not enforced, even if the change freezes it again.
    """
    rules = checked(objects.repository, rules_on_files(index))
    entries = {entry.file_path: entry for entry in rules if not entry.is_withdrawn}
    memories = [_checked_part(entry.memory, span) for entry in entries.values()]
    code = _outside_the_store(span.files)
    found = _firings(objects, span, memories, code)

    def is_enforced(entry: Entry) -> bool:
        is_strict = strict and not entry.is_softened
        return (is_strict or entry.is_frozen) and entry.id not in unfrozen

    findings = []
    for unchecked in found.unchecked:
        entry = entries[unchecked.memory.file_path]
        findings.append(_unchecked(entry, unchecked, is_enforced(entry)))
    for firing in found.firings:
        entry = entries[firing.memory.file_path]
        findings.append(_fired(entry, firing, is_enforced(entry)))
    if not span.whole_files:
        findings += _idle_exceptions(index, objects, code, found.firings)
        findings += _related(index, objects, code, {finding.ids[0] for finding in findings})
    return findings


def rules_on_files(index: Index) -> list[Entry]:
    return [entry for entry in rules_of_types(index) if entry.in_force]


def first_firings(index: Index, objects: Objects, span: Span) -> dict[str, Firing]:
    """For each memory whose trigger the change fires, by its file, one place where it does."""
    memories = [_checked_part(entry.memory, span) for entry in rules_on_files(index)]
    edits = edits_of(objects, _outside_the_store(span.files))
    firings = match(objects.repository, memories, edits, _setting(span)).firings
    return {firing.memory.file_path: firing for firing in reversed(firings)}


def _setting(span: Span) -> Setting:
    return Setting(lambda: [path for file in span.files for path in (file.path, file.old_path)])


def _firings(
    objects: Objects, span: Span, memories: list[Memory], code: list[FileChange]
) -> Findings:
    repository, setting = objects.repository, _setting(span)

    def in_files(files: list[FileChange]) -> Findings:
        return match(repository, memories, edits_of(objects, files), setting)

    firings, unchecked = in_files(code)
    if span.second_view is not None and firings:
        again = set(map(place_of, in_files(_outside_the_store(span.second_view)).firings))
        firings = [firing for firing in firings if place_of(firing) in again]
    elif moved := _moved_on_the_base(objects, span, code):
        # A merge carries the change to the file's new name, which is the one in the base's rules.
        merged = [
            f._replace(path=new, old_path=new) if (new := moved.get(f.path)) else f for f in code
        ]
        on_branch = {new: old for old, new in moved.items()}
        more = [
            f._replace(path=on_branch[f.path])
            for f in in_files(merged).firings
            if f.path in on_branch
        ]
        firings += [firing for firing in more if firing not in firings]
    if firings and span.fork_commit and span.last_commit:
        commits = commits_in(repository, span.last_commit, f"^{span.base_commit}")
        bots = parse_config(objects.read_path(span.base_commit, CONFIG_PATH)).check_skip_authors
        settled = [firing for firing in firings if firing.path not in span.uncommitted]
        fresh = [firing for firing in firings if firing.path in span.uncommitted]
        firings = [*excused(objects, settled, commits, setting, bots), *fresh]
    return Findings(firings, unchecked)


def _checked_part(memory: Memory, span: Span) -> Memory:
    """Return the memory without reminders, and for whole files without triggers about changes."""

    def is_checked(trigger: Trigger) -> bool:
        is_about_a_change = (
            trigger.type in ("edit", "needs") or trigger.takes_away or trigger.with_file
        )
        return not trigger.remind and not (span.whole_files and is_about_a_change)

    return memory._replace(
        triggers=tuple(t for t in memory.triggers if is_checked(Trigger.parse(t)))
    )


def _outside_the_store(files: list[FileChange]) -> list[FileChange]:
    return [file for file in files if not (in_store(file.path) and in_store(file.old_path))]


def _moved_on_the_base(objects: Objects, span: Span, code: list[FileChange]) -> dict[str, str]:
    """New names by old, of the changed files that the base has renamed since the fork."""
    if not span.base_commit or span.base_commit == span.fork_commit:
        return {}
    changed = {file.path for file in code if file.path == file.old_path}
    on_base = changes(objects.repository, span.fork_commit, span.base_commit)
    return {f.old_path: f.path for f in on_base if f.status == "R" and f.old_path in changed}


def _unchecked(entry: Entry, unchecked: Unchecked, is_enforced: bool) -> Finding:
    """Report an unchecked rule. Raise if it is enforced, so that it cannot seem to pass."""
    _, trigger, path, why = unchecked
    message = (
        f"`{clip(readable(trigger), 80)}` of {named(entry.memory)} is unchecked in {path}: {why}"
    )
    hint = f"If the rule is not meant for that file, add `!{path}` to its paths."
    if is_enforced:
        raise EnvironmentProblem(message, hint=hint)
    return Finding("unchecked", WARNING, message, hint, path, 1, (entry.id,))


def exception_for(firing: Firing) -> str:
    """How a legitimate exception is written."""
    if firing.is_about_the_commit:
        return f"the commit trailer `Engram-Allow: {firing.memory.id} REASON`"
    return f"the comment `{MARK} {firing.memory.id}: REASON` on the line or above it"


def _fired(entry: Entry, firing: Firing, is_enforced: bool) -> Finding:
    trigger = clip(readable(firing.trigger), 80)
    message = f"this fires `{trigger}`: {_described(entry)}"
    code, severity = "trigger", ERROR if is_enforced else WARNING
    hint = f"Take another way, or make an exception with {exception_for(firing)}."
    if firing.allowance:
        reason = clip(firing.allowance.reason, 200)
        message = f"an exception to `{trigger}`, because: {reason}. {_described(entry)}"
        code, severity, hint = "exception", WARNING, _REVIEW_IT
    elif is_enforced and entry.is_frozen:
        code = "frozen-trigger"
    elif entry.is_frozen:
        hint = "This change unfreezes it."
    return Finding(code, severity, message, hint, firing.path, firing.line or 1, (entry.id,))


def _idle_exceptions(
    index: Index, objects: Objects, code: list[FileChange], firings: list[Firing]
) -> Iterator[Finding]:
    """A new exception is shown even where the line that it exempts is old, or is yet to come."""
    shown = {(f.allowance.memory_id, f.path, f.allowance.line) for f in firings if f.allowance}
    for edit in edits_of(objects, code):
        for memory_id, reason, path, line in allowances_added(edit):
            for entry in (
                index.with_ids([memory_id]) if (memory_id, path, line) not in shown else ()
            ):
                message = f"an exception, because: {clip(reason, 200)}. {_described(entry)}"
                yield Finding("exception", WARNING, message, _REVIEW_IT, path, line, (memory_id,))


def _related(
    index: Index, objects: Objects, code: list[FileChange], reported: set[int]
) -> list[Finding]:
    """The memories without a trigger for it that the change seems to repeat, each once."""
    small = islice((file for file in code if is_small(objects, file)), _MOST_FILES_INFERRED)
    matches = [
        (match, edit)
        for edit in edits_of(objects, small)
        if len(edit.added) + len(edit.removed) <= _MOST_INFERRED_CHARACTERS
        for match in guessed_matches(index, facts_of(Action(edits=[edit]), objects.repository))
        if match.verdict and match.entry.id not in reported
    ]
    best: dict[int, Finding] = {}
    for found, edit in sorted(matches, key=lambda pair: (-pair[0].verdict, -pair[0].strength)):
        message = f"{found.reason}, so this may bear on it: {_described(found.entry)}"
        place = edit.path, min(edit.difference.added, default=0) + 1
        finding = Finding(
            "related", WARNING, message, "Check that it fits.", *place, (found.entry.id,)
        )
        best.setdefault(found.entry.id, finding)
    return list(best.values())[:_MOST_RELATED]


def _described(entry: Entry) -> str:
    return f"{fact(entry)} {cite(entry, [entry.kind, *entry.labels])}"
