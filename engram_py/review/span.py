"""A change under review: where it began, where it ends, and what it would be merged into."""

from typing import NamedTuple

from engram_py.cache.commits import read_snapshot
from engram_py.cache.index import Index
from engram_py.cache.loose import working_snapshot
from engram_py.git.command import ask_git, full_head_commit
from engram_py.git.objects import Objects, Snapshot, commit_of, require_git
from engram_py.git.patches import INDEX, WORKING_TREE, FileChange, changes, empty_tree
from engram_py.git.state import default_refs, fork_point, uncommitted_files
from engram_py.model.errors import EngramError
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

    @property
    def written(self) -> Snapshot:
        """The memory files that the change adds or edits."""
        return {path: blob for path, blob in self.head.items() if self.fork.get(path) != blob}

    @property
    def merged(self) -> Snapshot:
        kept = {p: blob for p, blob in self.base.items() if p in self.head or p not in self.fork}
        return kept | self.written


def staged_span(objects: Objects) -> Span:
    repository = objects.repository
    require_git(repository)
    commit = full_head_commit(repository)
    before = objects.memories_at(commit)
    files = changes(repository, commit or empty_tree(repository), INDEX)
    if merged_in := ask_git(repository, "rev-parse", "-q", "--verify", "MERGE_HEAD"):
        files = _new_to_both(files, changes(repository, merged_in, INDEX))
        fork = objects.memories_at(fork_point(repository, [merged_in], commit or merged_in))
        removed_there = fork.keys() - objects.memories_at(merged_in).keys()
        before = {path: blob for path, blob in before.items() if path not in removed_there}
    return Span(commit, commit, None, before, before, objects.staged_memories(), files)


def _new_to_both(ours: list[FileChange], theirs: list[FileChange]) -> list[FileChange]:
    """Finishing a merge answers only for what neither side had committed."""
    by_path = {change.path: change for change in theirs}
    found = []
    for change in ours:
        if other := by_path.get(change.path):
            added, removed = set(other.added), {text for _, text in other.removed}
            own = change._replace(
                added=[line for line in change.added if line in added],
                removed=[line for line in change.removed if line[1] in removed],
            )
            is_binary = not any(side.added or side.removed for side in (change, other))
            if own.added or own.removed or own.deleted or is_binary:
                found.append(own)
    return found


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
        raise EngramError(
            f"{names[0]} and {head or 'HEAD'} share no history here",
            hint="In a shallow clone, run `git fetch --unshallow` (in CI, set fetch-depth: 0).",
        )
    # Of main and origin/main, the one that is further on.
    is_behind = tips[1:] and ask_git(repository, "merge-base", "--is-ancestor", *tips) == ""
    tip, at = tips[-1] if is_behind else tips[0], objects.memories_at
    files = changes(repository, fork, head_commit if head else WORKING_TREE)
    if head:
        return Span(tip, fork, head_commit, at(tip), at(fork), at(head_commit), files)
    uncommitted = uncommitted_files(repository)
    known = {path for change in files for path in (change.path, change.old_path)}
    files += [FileChange(path, path, False, [], []) for path in uncommitted if path not in known]
    now = working_snapshot(objects, uncommitted, private=False)
    return Span(tip, fork, None, at(tip), at(fork), now, files)


def new_findings(objects: Objects, span: Span) -> list[Finding]:
    """What would be wrong after the merge, and is not on the base."""
    known = {
        (f.code, f.ids, f.file_path) for f in read_snapshot(objects, span.base, Index.findings)
    }
    merged = read_snapshot(objects, span.merged, Index.findings)
    return [found for found in merged if (found.code, found.ids, found.file_path) not in known]
