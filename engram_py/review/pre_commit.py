"""Checking what the pre-commit tool asks about: a commit, a range of commits, or whole files."""

import os
from collections.abc import Sequence

from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.git.state import commits_being_merged, uncommitted_files
from engram_py.review.check import check
from engram_py.review.report import Report
from engram_py.review.span import Span, branch_span, staged_span

_SUBMODULE_MODE = 0o160000


def check_for_pre_commit(
    objects: Objects, files: Sequence[str], *, strict: bool
) -> tuple[str, Report]:
    """What was checked, in words, and the findings. `files` are named from the root."""
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base and head:
        return f"What is committed since {base}", check(
            objects, branch_span(objects, base, head), strict=strict
        )
    staged = staged_span(objects)
    report = check(objects, staged, strict=strict)
    if not _asks_for_more(objects, staged, files):
        return "What is staged", report
    whole = check(objects, _whole_files_span(objects, staged, files), strict=strict)
    return "What these files hold", Report.of([*report.findings, *whole.findings])


def _asks_for_more(objects: Objects, staged: Span, files: Sequence[str]) -> bool:
    """`--all-files` and `--files` show only in the names, since pre-commit sets no variable."""
    # Git sets the variable for a commit's hooks. A merge names files that the other side changed.
    if "GIT_INDEX_FILE" in os.environ or commits_being_merged(objects.repository):
        return False
    return not set(files) <= {change.path for change in staged.files}


def _whole_files_span(objects: Objects, staged: Span, files: Sequence[str]) -> Span:
    """The files as they are on disk, against the rules that are staged."""
    named = set(files)
    blobs = {e.name: e.oid for e in objects.staged_files() if e.mode != _SUBMODULE_MODE}
    for name in (named - blobs.keys()) | named.intersection(uncommitted_files(objects.repository)):
        if blob := objects.on_disk(name):
            blobs[name] = blob
    added = [FileChange(name, name, "A", "", blobs[name]) for name in sorted(named & blobs.keys())]
    others = {path: blob for path, blob in staged.head.items() if path not in named}
    return staged._replace(base=staged.head, fork=others, files=added, whole_files=True)
