"""Whether a branch's work is over: merged, squashed or deleted."""

from collections import defaultdict
from functools import cached_property

from engram_py.git.command import ask_git, full_head_commit, split_records
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state import default_refs, fork_point, uncommitted_files
from engram_py.git.worktrees import other_worktrees

_PATCH = ("-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix")
# More would not fit a command line.
_MOST_FILES_NAMED = 200


class EndedBranches:
    """It keeps git's answers, so make one for each command."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def ending(self, branch: str) -> str | None:
        """`merged`, `squashed` or `deleted`; None while work on it may go on."""
        repository = self._repository
        if not branch or branch == current_branch(repository) or not self._head:
            return None
        worktree, refs = self._worktrees.get(branch), self._refs.get(branch)
        if not refs:
            return None if worktree else "deleted"
        if set(refs) & set(self._defaults) or (worktree and uncommitted_files(worktree)):
            return None
        endings = {self._ending_of(ref) for ref in refs}
        if None in endings or self._is_unused(refs):
            return None
        return "squashed" if "squashed" in endings else "merged"

    def _ending_of(self, ref: str) -> str | None:
        bases = self._defaults or ["HEAD"]
        fork = fork_point(self._repository, bases, ref)
        if not fork:
            return None
        if fork == self._git("rev-parse", ref):
            return "merged"
        # By lines, since a squash or a rebase keeps neither commits nor, beside other work, blobs.
        files = split_records(self._git("diff-tree", "-r", "--name-only", "-z", fork, ref))
        named = files if len(files) <= _MOST_FILES_NAMED else []
        own = _changed_lines(self._git("diff-tree", *_PATCH, fork, ref))
        log = ("--literal-pathspecs", "log", "--format=", *_PATCH, *bases, f"^{fork}")
        return "squashed" if own and own <= _changed_lines(self._git(*log, "--", *named)) else None

    def _is_unused(self, refs: list[str]) -> bool:
        """A branch that was made here and has no commit yet only looks merged."""
        if not refs[0].startswith("refs/heads/"):
            return False
        moves = self._git("reflog", "show", "--format=%gs", refs[0], "--").splitlines()
        branch = refs[0].removeprefix("refs/heads/")
        return len(moves) == 1 and not moves[0].endswith(f"/{branch}")

    @cached_property
    def _head(self) -> str | None:
        return full_head_commit(self._repository)

    @cached_property
    def _defaults(self) -> list[str]:
        return default_refs(self._repository)

    @cached_property
    def _worktrees(self) -> dict[str | None, Repository]:
        return {current_branch(other): other for other in other_worktrees(self._repository)}

    @cached_property
    def _refs(self) -> dict[str, list[str]]:
        """By the name of the branch, the local one first."""
        found = defaultdict(list)
        listed = self._git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        for ref in listed.split():
            # As in refs/heads/NAME and refs/remotes/origin/NAME.
            leading_parts = 2 if ref.startswith("refs/heads/") else 3
            found[ref.split("/", leading_parts)[-1]].append(ref)
        return found

    def _git(self, *arguments: str) -> str:
        return ask_git(self._repository, *arguments) or ""


def _changed_lines(patch: str) -> set[tuple[str, str]]:
    """Each added or removed line, with the heading of its file."""
    found, heading = set(), ""
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            heading = line
            found.add((heading, ""))
        elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
            found.add((heading, line))
    return found
