"""Rejections whose reason has lapsed: in the store, and through a branch's changes."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Filter, Index
from engram_py.git.changes import empty_tree
from engram_py.git.objects import Objects
from engram_py.model.disagreements import named, unfreezing
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.remedy import engram
from engram_py.recall.checks import awaits_retry, checked
from engram_py.recall.retry.checker import Checker
from engram_py.recall.retry.files import CommitFiles, UnignoredFiles, WorkingFiles
from engram_py.review.commands import mark_stale
from engram_py.review.locating import Locator
from engram_py.review.span import Span
from engram_py.store.folder import Folder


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
    """Those whose conditions hold at the branch's head, and did not where it began."""
    before = Checker(CommitFiles(objects, span.fork_commit or empty_tree(objects.repository)))
    if span.head_commit:
        after = Checker(CommitFiles(objects, span.head_commit))
    else:
        after = Checker(UnignoredFiles(objects.repository))
    rows = [anchor.row for anchor in index.anchors(["retry"])]
    for entry in filter(awaits_retry, index.entries(Filter(rows=rows))):
        if (reason := after.reason(entry.memory)) and not before.reason(entry.memory):
            yield entry._replace(retry_due=reason)
