"""The whole shared store at once, for `engram view`."""

import os
from typing import NamedTuple

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.objects import reading
from engram_py.git.repository import Repository, current_branch
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.recall.drift import with_citations
from engram_py.recall.retry.due import with_retries
from engram_py.review.diff import Diff, diff
from engram_py.review.span import branch_span


class Overview(NamedTuple):
    name: str
    branch: str | None
    # Newest first, changes included.
    entries: list[Entry]
    findings: list[Finding]
    # None when there is no base to compare with.
    diff: Diff | None


def shared_store(index: Index) -> tuple[list[Entry], list[Finding]]:
    findings = [f for f in index.findings() if (f.file_path or "").startswith(".agents/")]
    return index.entries(EVERYTHING._replace(shared_only=True)), findings


def completed(
    repository: Repository, entries: list[Entry], findings: list[Finding], base: str | None
) -> Overview:
    """With citations and retry conditions checked, and with what this branch adds to `base`."""
    try:
        with reading(repository) as objects:
            added = diff(objects, branch_span(objects, base, None))
    except EngramError:
        if base is not None:
            raise
        added = None  # no git, no commit yet or no default branch
    checked = [with_citations(repository, entry) for entry in entries]
    checked = with_retries(repository, checked)
    name = os.path.basename(repository.root)
    return Overview(name, current_branch(repository), checked, findings, added)
