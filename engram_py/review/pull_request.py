"""Findings at the lines that a pull request shows."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from engram_py.git.command import ask_git
from engram_py.git.objects import Objects, commit_of
from engram_py.model.finding import Finding


def on_the_branch(objects: Objects, findings: Sequence[Finding], base: str) -> list[Finding]:
    """GitHub checks out a merge of the branch into its base, but annotates the branch's files."""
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
