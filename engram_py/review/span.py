"""A change under review: where it began, where it ends, and what it would be merged into."""

from typing import NamedTuple

from engram_py.git.command import ask_git
from engram_py.git.objects import Objects, Snapshot, commit_of, require_git
from engram_py.git.patches import FileChange, changes, empty_tree
from engram_py.git.state import fork_point
from engram_py.model.errors import EngramError


class Span(NamedTuple):
    # Commits; `head_commit` is None for the index.
    base_commit: str | None
    head_commit: str | None
    fork: Snapshot
    head: Snapshot
    base: Snapshot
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
    commit = ask_git(repository, "rev-parse", "-q", "--verify", "HEAD")
    before = objects.memories_at(commit)
    files = changes(repository, commit or empty_tree(repository), None)
    return Span(commit, None, before, objects.staged_memories(), before, files)


def branch_span(objects: Objects, bases: list[str], head: str = "HEAD") -> Span:
    """Of several bases, such as main and origin/main, the one that is furthest on is used."""
    repository = objects.repository
    tips, head_commit = [commit_of(repository, b) for b in bases], commit_of(repository, head)
    fork = fork_point(repository, tips, head_commit)
    if not fork:
        raise EngramError(
            f"{bases[0]} and {head} share no history here",
            hint="In a shallow clone, run `git fetch --unshallow` (in CI, set fetch-depth: 0).",
        )
    base = tips[0]
    for tip in tips[1:]:
        base = tip if ask_git(repository, "merge-base", "--is-ancestor", base, tip) == "" else base
    at = objects.memories_at
    files = changes(repository, fork, head_commit)
    return Span(base, head_commit, at(fork), at(head_commit), at(base), files)
