"""Memories that events have overtaken: a rule reworded, a retry due, or a branch ended."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Filter, Index
from engram_py.git.changes import empty_tree
from engram_py.git.ended_branches import EndedBranches
from engram_py.git.objects import Objects
from engram_py.git.repository import Repository
from engram_py.model.disagreements import named, unfreezing
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.quotes import REWORDED, is_quoted_in, state_in
from engram_py.model.remedy import Remedy, engram
from engram_py.recall.checks import Checks, awaits_retry, checked
from engram_py.recall.retry.checker import Checker
from engram_py.recall.retry.files import CommitFiles, UnignoredFiles, WorkingFiles
from engram_py.review.commands import mark_stale
from engram_py.review.locating import Locator
from engram_py.review.span import Span
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder


def outdated_rules(folder: Folder, entries: Sequence[Entry]) -> Iterator[Finding]:
    checks = Checks(folder.repository)
    for entry in map(checks.checked, entries):
        if entry.quote_state:
            code, message, hint, remedy = _described(entry, checks.home(entry.memory.source))
            at = Locator(folder, entry.memory)
            yield at.finding("source", code, WARNING, message, hint, remedy)


def outdated_by(index: Index, objects: Objects, span: Span) -> Iterator[tuple[Entry, str]]:
    """Yield each memory whose quoted rule the branch rewords or removes, with the changed file."""
    changes = {change.old_path: change for change in span.files if change.old_blob}
    checks = Checks(objects.repository)

    def text(blob: str) -> str:
        return decode(objects.read(blob))[0] if blob else ""

    for entry in index.entries(Filter(rows=[anchor.row for anchor in index.anchors(["quote"])])):
        source = entry.memory.source
        if change := changes.get(source) or changes.get(checks.home(source)):
            before = text(change.old_blob)
            state = state_in(entry.memory, text(change.new_blob), before)
            if state and is_quoted_in(entry.memory, before):
                yield entry._replace(quote_state=state), change.path


def findings_of_branch(index: Index, objects: Objects, span: Span) -> list[Finding]:
    findings = []
    for entry, path in outdated_by(index, objects, span):
        code, message, hint, remedy = _described(entry, path)
        findings.append(Finding(code, WARNING, message, hint, path, 1, (entry.id,), (remedy,)))
    return findings


def _described(entry: Entry, path: str) -> tuple[str, str, str, Remedy]:
    message = f"{named(entry.memory)}: {entry.quote_notice}"
    if entry.is_frozen:
        message += " It is frozen, and stays in force."
    if entry.quote_state == REWORDED:
        learn = engram("learn", "--brief", path)
        return "rule-changed", message, f"Have an agent answer {learn}, to learn it again.", learn
    stale = mark_stale(entry)
    return "rule-gone", message, f"Put the rule back, or run {stale}.", stale


def retry_findings(folder: Folder, entries: Sequence[Entry]) -> Iterator[Finding]:
    checker = Checker(WorkingFiles(folder.repository))
    for entry in checked(folder.repository, entries):
        at, stale = Locator(folder, entry.memory), mark_stale(entry)
        changing = ("--drop", "CONDITION", "--retry-when", "CONDITION")
        change = engram("edit", entry.id, *unfreezing(entry), *changing)
        if entry.retry_due:
            message = f"{named(entry.memory)} is due for a retry: {entry.retry_due}"
            hint = f"If its reason has lapsed, run {stale}; otherwise {change}."
            yield at.finding("retry_when", "retry-due", WARNING, message, hint, stale, change)
        for obstacle in checker.obstacles(entry.memory) if awaits_retry(entry) else ():
            message, hint = f"{named(entry.memory)}: {obstacle}", f"Correct it with {change}."
            yield at.finding("retry_when", "retry-unchecked", WARNING, message, hint, change)


def made_due(index: Index, objects: Objects, span: Span) -> Iterator[Entry]:
    """Yield the memories whose retry conditions hold at the branch's head, but not at its fork."""
    before = Checker(CommitFiles(objects, span.fork_commit or empty_tree(objects.repository)))
    if span.head_commit:
        after = Checker(CommitFiles(objects, span.head_commit))
    else:
        after = Checker(UnignoredFiles(objects.repository))
    rows = [anchor.row for anchor in index.anchors(["retry"])]
    for entry in filter(awaits_retry, index.entries(Filter(rows=rows))):
        if (reason := after.reason(entry.memory)) and not before.reason(entry.memory):
            yield entry._replace(retry_due=reason)


def dead_handoffs(repository: Repository, live: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    """Yield each open handoff whose branch has ended, with how it ended."""
    ending = EndedBranches(repository).ending
    for entry in live:
        is_open = entry.kind == "handoff" and entry.status == "active"
        if is_open and (how := ending(entry.memory.branch, entry.file_path)):
            yield entry, f"branch {entry.memory.branch} was {how}"
