"""Memories whose rule has been reworded or removed in its file: by now, or by a branch."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Filter, Index
from engram_py.git.objects import Objects
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.quotes import REWORDED, is_quoted_in, state_in
from engram_py.model.remedy import Remedy, engram
from engram_py.recall.checks import Checks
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
    """Each with the file that the branch has changed."""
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
