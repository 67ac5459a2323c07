"""The whole shared store at once, for `engram view`."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.failure_log import logged
from engram_py.git.objects import Objects, reading
from engram_py.git.repository import Repository, current_branch
from engram_py.guard.contradictions import in_store
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import ERROR, Finding
from engram_py.recall.checks import checked
from engram_py.recall.drift import with_citations
from engram_py.recall.portable import portable_index, portable_settings
from engram_py.review.check import check
from engram_py.review.diff import Diff, diff
from engram_py.review.span import Span, branch_span, staged_span
from engram_py.store.config import Config


class SharedStore(NamedTuple):
    entries: list[Entry]
    findings: list[Finding]
    text_index: dict[str, Any]


class Overview(NamedTuple):
    name: str
    branch: str | None
    # Newest first, changes included.
    entries: list[Entry]
    findings: list[Finding]
    # None when there is no base to compare with.
    diff: Diff | None
    # Why `check` would fail, on the branch's commits or on what is staged.
    check_failures: list[Finding]
    # What recall/portable.py gives. Its documents are in the order of `entries`.
    search: dict[str, Any]
    warnings: Sequence[Finding] = ()


def shared_store(index: Index, repository: Repository) -> SharedStore:
    findings = [f for f in index.findings() if (f.file_path or "").startswith(".agents/")]
    findings += [one.finding() for one in in_store(index, repository, shared_only=True)]
    entries = index.at(index.rows(EVERYTHING._replace(shared_only=True)))
    return SharedStore(list(entries.values()), findings, portable_index(index, entries))


def completed(
    repository: Repository, store: SharedStore, config: Config, base: str | None
) -> Overview:
    """With citations and retry conditions checked, and with what this branch adds to `base`."""
    added, failures = None, []
    try:
        with reading(repository) as objects:
            added = diff(objects, branch_span(objects, base, None), base)
            failures += _failures(objects, branch_span(objects, base, "HEAD"))
    except EngramError:
        # Otherwise there is no git, no commit yet or no default branch.
        if base is not None:
            raise
    # Nothing is staged without git, or in the middle of a conflict.
    with logged(repository, "checking for the page", EngramError), reading(repository) as objects:
        failures += _failures(objects, staged_span(objects))
    cited = [with_citations(repository, entry) for entry in store.entries]
    return Overview(
        name=os.path.basename(repository.root),
        branch=current_branch(repository),
        entries=checked(repository, cited),
        findings=store.findings,
        diff=added,
        check_failures=list(dict.fromkeys(failures)),
        search=store.text_index | {"settings": portable_settings(config.synonyms)},
    )


def _failures(objects: Objects, span: Span) -> list[Finding]:
    if not span.files:
        return []
    try:
        return [found for found in check(objects, span).findings if found.severity == ERROR]
    except EngramError as error:
        return [Finding("unchecked", ERROR, error.message, error.hint or "")]
