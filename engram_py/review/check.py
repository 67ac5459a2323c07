"""Enforcing frozen rules on a diff. Only explicit rules fail it; what is inferred is reported."""

import os
from collections.abc import Sequence
from difflib import SequenceMatcher

from engram_py.actions.gather import in_store
from engram_py.cache.commits import read_snapshot
from engram_py.git.changes import FileChange
from engram_py.git.command import ask_git
from engram_py.git.objects import Objects, commit_of
from engram_py.git.state import commits_being_merged, uncommitted_files
from engram_py.model.finding import WARNING, Finding
from engram_py.review.broken_rules import broken_rules
from engram_py.review.freezes import (
    changed_freezes,
    frozen_by_path,
    lifted_freezes,
    malformed_triggers,
    moves_out_of_reach,
    require_frozen_readable,
)
from engram_py.review.lapsed import findings_of_branch
from engram_py.review.report import Report
from engram_py.review.secret_scan import added_secrets
from engram_py.review.span import Span, branch_span, new_findings, staged_span

_SUBMODULE_MODE = 0o160000


def check(objects: Objects, span: Span, *, strict: bool = False) -> Report:
    findings = [
        found if found.code in ("duplicate-id", "conflict") else found._replace(severity=WARNING)
        for found in new_findings(objects, span)
    ]
    merged_frozen = read_snapshot(objects, span.merged, frozen_by_path)
    base_frozen = read_snapshot(objects, span.base, frozen_by_path)
    # The base's memory files take precedence, so a branch cannot delete a rule.
    rules = span.written | span.base
    lifted = read_snapshot(objects, rules, lambda index: lifted_freezes(index, span, base_frozen))
    findings += changed_freezes(base_frozen, merged_frozen, lifted)
    rules |= {path: span.merged[path] for path in lifted if path in span.merged}
    code = [change for change in span.files if not in_store(change.path)]
    findings += moves_out_of_reach(merged_frozen.values(), code)
    findings += malformed_triggers(objects.repository, merged_frozen.values())
    excused = {base_frozen[path].id for path in lifted}
    findings += read_snapshot(
        objects, rules, lambda i: broken_rules(i, objects, span, excused, strict=strict)
    )
    findings += read_snapshot(objects, span.merged, lambda i: findings_of_branch(i, objects, span))
    report = Report.of([*findings, *added_secrets(objects, span, code)])
    if report.ok:
        merged = span.merged
        read_snapshot(objects, merged, lambda i: require_frozen_readable(i, objects, merged))
    return report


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
    """Whether pre-commit got `--all-files` or `--files`, which only the file names reveal."""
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


def on_the_branch(objects: Objects, findings: Sequence[Finding], base: str) -> list[Finding]:
    """Map line numbers from the merge that GitHub checks out to the branch that it annotates."""
    repository = objects.repository
    branch = ask_git(repository, "rev-parse", "-q", "--verify", "HEAD^2")
    onto_base = ("merge-base", "--is-ancestor", "HEAD^1", commit_of(repository, base))
    if not branch or ask_git(repository, *onto_base) is None:
        return list(findings)
    numbers = {
        path: _line_numbers(*(objects.read_path(commit, path) for commit in ("HEAD", branch)))
        for path in {finding.file_path for finding in findings if finding.file_path}
    }
    return [
        one._replace(line=numbers[one.file_path].get(one.line, one.line))
        if one.file_path and one.line
        else one
        for one in findings
    ]


def _line_numbers(merged: bytes, branch: bytes) -> dict[int, int]:
    runs = SequenceMatcher(None, merged.split(b"\n"), branch.split(b"\n")).get_matching_blocks()
    return {run.a + n: run.b + n for run in runs for n in range(1, run.size + 1)}
