"""A change under review: where it began, where it ends, and what it would be merged into."""

import os
from typing import NamedTuple

from engram_py.actions.action import squeezed
from engram_py.actions.commits import is_small, pieces
from engram_py.cache.commits import read_snapshot, working_snapshot
from engram_py.cache.index import Index
from engram_py.git.changes import INDEX, WORKING_TREE, FileChange, changes
from engram_py.git.command import ask_git, full_head_commit
from engram_py.git.objects import Objects, Snapshot, UnknownCommit, commit_of, require_git
from engram_py.git.repository import bare_container_problem, is_bare_container
from engram_py.git.state import (
    commits_being_merged,
    default_refs,
    fork_point,
    tree_status,
)
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.finding import Finding


class Span(NamedTuple):
    base_commit: str | None
    fork_commit: str | None
    # None when the change ends in the index or the working tree.
    head_commit: str | None
    base: Snapshot
    fork: Snapshot
    head: Snapshot
    files: list[FileChange]
    # The same files against a second commit, which has part of the change already: the other side
    # of a merge, or a base that squashed the branch. Only what is new to both counts.
    second_view: list[FileChange] | None = None
    # Files as they stand, given as additions, although nobody has changed them.
    whole_files: bool = False
    # Where its commits end, if it has any; and the files that have changed since.
    last_commit: str | None = None
    uncommitted: frozenset[str] = frozenset()

    @property
    def written(self) -> Snapshot:
        """The memory files that the change adds or edits."""
        return {path: blob for path, blob in self.head.items() if self.fork.get(path) != blob}

    @property
    def merged(self) -> Snapshot:
        kept = {p: blob for p, blob in self.base.items() if p in self.head or p not in self.fork}
        return kept | self.written


def differing_paths(one: Snapshot, other: Snapshot) -> list[str]:
    """The files that only one has, or whose contents differ."""
    changed = [path for path, blob in one.items() if other.get(path) != blob]
    return [*changed, *(path for path in other if path not in one)]


def span_to_check(objects: Objects, base: str | None, *, worktree: bool) -> Span:
    if base is None:
        return uncommitted_span(objects) if worktree else staged_span(objects)
    try:
        return branch_span(objects, base, None if worktree else "HEAD")
    except UnknownCommit as error:  # exit 1 would say that a rule is broken
        raise EnvironmentProblem(error.message, hint=error.hint) from None


def staged_span(objects: Objects) -> Span:
    repository = objects.repository
    require_git(repository)
    if is_bare_container(repository):  # it has no index, so every file would seem to be deleted
        raise bare_container_problem(repository.root)
    commit = full_head_commit(repository)
    before = objects.memories_at(commit)
    files, theirs = changes(repository, commit, INDEX), None
    if unmerged := [file.path for file in files if file.status == "U"]:
        raise EnvironmentProblem(
            f"{unmerged[0]} has a conflict, so nothing is staged for it",
            hint="Resolve it and `git add` it first.",
        )
    for merged_in in commits_being_merged(repository):
        other = {file.path: file for file in changes(repository, merged_in, INDEX)}
        files = [f for f in files if f.path in other and _has_own_lines(objects, f, other[f.path])]
        theirs = [other[file.path] for file in files]
        fork = objects.memories_at(fork_point(repository, [merged_in], commit or merged_in))
        removed_there = fork.keys() - objects.memories_at(merged_in).keys()
        before = {path: blob for path, blob in before.items() if path not in removed_there}
    return Span(commit, commit, None, before, before, objects.staged_memories(), files, theirs)


def _has_own_lines(objects: Objects, ours: FileChange, theirs: FileChange) -> bool:
    """Whether a merged file gains a line that neither side had, or loses one that both had."""
    if not is_small(objects, ours) or not is_small(objects, theirs):
        return True
    one, other, merged = (
        set(map(squeezed, "".join(pieces(objects, blob)).splitlines()))
        for blob in (ours.old_blob, theirs.old_blob, ours.new_blob)
    )
    return not merged or bool(merged - one - other or (one & other) - merged)


def branch_span(objects: Objects, base: str | None, head: str | None) -> Span:
    """Without a base, the default branch; without a head, the working tree."""
    repository = objects.repository
    head_commit = commit_of(repository, head or "HEAD")
    names = default_refs(repository) if base is None else [base]
    if not names:
        raise EngramError(
            "there is no main or master branch", hint="Name the base to compare with."
        )
    tips = [commit_of(repository, name) for name in names]
    fork = fork_point(repository, tips, head_commit)
    if not fork:
        raise EnvironmentProblem(
            f"{names[0]} and {head or 'HEAD'} share no history here",
            hint="In a shallow clone, run `git fetch --unshallow` (in CI, set fetch-depth: 0).",
        )
    # Of main and origin/main, the one that is further on.
    tip = tips[0]
    if len(tips) > 1 and ask_git(repository, "merge-base", "--is-ancestor", *tips) == "":
        tip = tips[-1]
    at = objects.memories_at
    files = changes(repository, fork, head_commit if head else WORKING_TREE)
    if head:
        span = Span(
            tip,
            fork,
            head_commit,
            at(tip),
            at(fork),
            at(head_commit),
            files,
            last_commit=head_commit,
        )
        if (span.written.keys() - span.fork.keys()).isdisjoint(span.base):
            return span
        # The base has memories that this branch wrote, so it has squashed part of the branch.
        paths = {file.path for file in files}
        unmerged = [file for file in changes(repository, tip, head_commit) if file.path in paths]
        return span._replace(second_view=unmerged)
    edited = {file.path for file in changes(repository, fork, head_commit)}
    return _to_working_tree(objects, tip, fork, files, edited)._replace(last_commit=head_commit)


def uncommitted_span(objects: Objects) -> Span:
    require_git(objects.repository)
    commit = full_head_commit(objects.repository)
    return _to_working_tree(
        objects, commit, commit, changes(objects.repository, commit, WORKING_TREE), set()
    )


def _to_working_tree(
    objects: Objects,
    base: str | None,
    fork: str | None,
    files: list[FileChange],
    committed: set[str],
) -> Span:
    uncommitted = frozenset(tree_status(objects.repository)[1])
    files = [f for f in files if f.status != "M" or f.path in uncommitted or f.path in committed]
    known = {file.path for file in files if not file.deleted}
    present = {p for p in uncommitted if os.path.lexists(objects.repository.path(p))}
    files += [FileChange(path, path, "A") for path in sorted(present - known)]
    # Git holds no content for a file that has changed since it was staged.
    files = [
        f if f.new_blob or f.deleted else f._replace(new_blob=objects.on_disk(f.path))
        for f in files
    ]
    now = working_snapshot(objects, tuple(uncommitted), private=False)
    at = objects.memories_at
    return Span(base, fork, None, at(base), at(fork), now, files, uncommitted=uncommitted)


def new_findings(objects: Objects, span: Span) -> list[Finding]:
    """What would be wrong after the merge, and is not on the base."""
    if span.whole_files:
        written = span.written
        findings = read_snapshot(objects, span.head, Index.findings)
        return [finding for finding in findings if finding.file_path in written]
    on_base = read_snapshot(objects, span.base, Index.findings)
    known = {(found.code, found.ids, found.file_path) for found in on_base}
    merged = read_snapshot(objects, span.merged, Index.findings)
    return [found for found in merged if (found.code, found.ids, found.file_path) not in known]
