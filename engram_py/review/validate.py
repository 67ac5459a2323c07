"""Structural checks. They give the same findings on every run, whatever the date."""

import os
from collections.abc import Iterator

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.command import ask_git, split_records
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import FIELDS
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.ids import moment_of
from engram_py.model.memory import Memory
from engram_py.model.remedy import engram
from engram_py.model.triggers import needs_format_2
from engram_py.recall.resume.written import STAMP_OPENING, stamp_line
from engram_py.record.anchoring import typed_evidence
from engram_py.record.drafts import check_evidence
from engram_py.record.rule_syntax import rule_errors
from engram_py.review.locating import Locator, field_line
from engram_py.review.report import Report
from engram_py.store.config import Config
from engram_py.store.folder import Folder, read_regular_file

_LINK_FIELDS = [name for name, field in FIELDS.items() if field.shape == "ids"] + ["target"]


def validate(index: Index, repository: Repository, config: Config) -> Report:
    index.today = None
    folder = Folder(repository)
    entries = index.entries(EVERYTHING)
    by_id = {entry.id: entry for entry in sorted(entries, key=lambda e: not e.memory.private)}
    findings = [*config.findings, *(_located(folder, found) for found in index.findings())]
    for entry in entries:
        at = Locator(folder, entry.memory)
        findings += _references(at, entry.memory, by_id)
        findings += _values(at, entry.memory, repository, config)
    return Report.of([*findings, *_stale_briefings(index, repository)])


def _located(folder: Folder, finding: Finding) -> Finding:
    if not finding.ids or not finding.file_path:
        return finding
    fields = ["id"] if finding.code == "duplicate-id" else _LINK_FIELDS
    return finding._replace(line=field_line(folder, finding.file_path, *fields))


def _references(at: Locator, memory: Memory, by_id: dict[int, Entry]) -> Iterator[Finding]:
    for field in _LINK_FIELDS:
        value = getattr(memory, field)
        for other_id in filter(None, value if isinstance(value, tuple) else [value]):
            other = by_id.get(other_id)
            # Private memories outlive branches, so what they cite may well be elsewhere.
            if other is None and not memory.private:
                message = f"`{field}` names {other_id}, which is not on this branch"
                hint = "Correct the id, or remove it if that memory was forgotten."
                yield at.finding(field, "missing-reference", WARNING, message, hint)
            elif other and other.memory.private and not memory.private:
                message = f"`{field}` names {other_id}, which is private"
                yield at.finding(field, "cites-private", ERROR, message, "Remove the id.")
    target = by_id.get(memory.target) if memory.kind == "change" else None
    if not target or target.status != "frozen" or memory.id not in target.standing.live_changes:
        return
    if memory.status not in ("", "frozen") and not memory.unfreeze:
        message = f"this change has no effect, because #{target.id} is frozen"
        hint = "Delete it, or have a person run `engram mark` with --unfreeze."
        yield at.finding("status", "frozen-override", WARNING, message, hint)


def _values(
    at: Locator, memory: Memory, repository: Repository, config: Config
) -> Iterator[Finding]:
    for field, error in rule_errors(repository, memory):
        yield at.finding(field, "bad-value", ERROR, error.message, error.hint)
    if any(map(needs_format_2, memory.triggers)) and not at.has_field("format"):
        message = "it has a trigger of format 2, which an older engram would pass over"
        yield at.finding("triggers", "no-format", WARNING, message, "Add the line `format: 2`.")
    try:
        typed_evidence(memory.evidence)
    except EngramError as error:
        yield at.finding("evidence", "bad-value", ERROR, error.message, error.hint)
    try:
        check_evidence(config, memory)
    except EngramError as error:
        hint = "Add `evidence`, or `confidence: tentative`."
        yield at.finding("title", "no-evidence", WARNING, error.message, hint)
    if any(".." in path.removeprefix("!").split("/") for path in memory.paths):
        message, hint = "a path leaves the repository", "Write it from the root."
        yield at.finding("paths", "bad-value", ERROR, message, hint)
    if memory.kind == "verification" and not memory.outcome and not memory.source:
        message, hint = "a verification has no outcome", "Add `outcome`."
        yield at.finding("kind", "no-outcome", WARNING, message, hint)
    if not moment_of(memory.id):
        message, hint = "the id is no real time", "Run `engram renumber FILE`."
        yield at.finding("id", "undated-id", WARNING, message, hint)


def _stale_briefings(index: Index, repository: Repository) -> Iterator[Finding]:
    current = None
    for name, opening in saved_briefings(repository):
        current = current or stamp_line(index)
        if not opening.startswith(current):
            message = "the memories have changed since this briefing was written"
            hint = f"Run {engram('resume', '--write', name)}."
            yield Finding("stale-briefing", WARNING, message, hint, name, 1)


def saved_briefings(repository: Repository) -> Iterator[tuple[str, str]]:
    """Yield the path and first 200 bytes of each saved briefing."""
    listed = ask_git(repository, "grep", "--untracked", "-lzIF", "-e", STAMP_OPENING)
    for name in split_records(listed) if repository.is_git else _plain_files(repository):
        try:
            opening = read_regular_file(repository.path(name), 200).decode("utf-8-sig", "replace")
        except (UnreadableFile, FileNotFoundError):
            continue
        if opening.startswith(STAMP_OPENING):
            yield name, opening


def _plain_files(repository: Repository) -> Iterator[str]:
    for folder, _, names in os.walk(repository.root):
        yield from filter(None, (repository.relative(name, folder) for name in names))
