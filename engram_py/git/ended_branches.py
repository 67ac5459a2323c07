"""Whether a branch's work is over: merged, squashed or deleted."""

from collections import defaultdict
from functools import cached_property

from engram_py.git.command import GitFailed, full_head_commit, run_git, split_records
from engram_py.git.failure_log import log_failure
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state import default_refs, fork_point, uncommitted_files
from engram_py.git.worktrees import other_worktrees

_PATCH = ("-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix")
# More would not fit a command line.
_MOST_FILES_NAMED = 200


class EndedBranches:
    """Finds which branches have ended. Caches git's answers, so make one for each command."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def ending(self, branch: str, handoff: str) -> str | None:
        """`merged`, `squashed` or `deleted`; None without proof that work on it is over.

        `handoff` is the path of a file that was written on the branch.
        """
        if not branch or branch == current_branch(self._repository) or not self._head:
            return None
        try:
            return self._ending(branch, handoff) if self._sees_every_branch else None
        except GitFailed as error:
            log_failure(self._repository, f"looking for the branch {branch}", error)
            return None

    def _ending(self, branch: str, handoff: str) -> str | None:
        worktree, refs = self._worktrees.get(branch), self._refs.get(branch)
        if not refs:
            return "deleted" if not worktree and self._was_known(branch, handoff) else None
        if set(refs) & set(self._defaults) or (worktree and uncommitted_files(worktree)):
            return None
        endings = {self._ending_of(ref) for ref in refs}
        if None in endings or self._is_unused(refs):
            return None
        return "squashed" if "squashed" in endings else "merged"

    def _was_known(self, branch: str, handoff: str) -> bool:
        """Whether this clone ever saw the branch. If not, somebody may have yet to push it."""
        has_landed = any(self._git("ls-tree", ref, "--", handoff) for ref in self._defaults)
        return has_landed or f"moving from {branch} to " in self._git("reflog", "--format=%gs")

    @cached_property
    def _sees_every_branch(self) -> bool:
        """Whether all branches of each remote are fetched, unlike in a single-branch clone."""
        fetched = self._git("config", "--get-regexp", r"^remote\..*\.fetch$").splitlines()
        remotes = {line.partition(" ")[0] for line in fetched}
        return remotes == {line.partition(" ")[0] for line in fetched if "refs/heads/*:" in line}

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
        """Whether the branch was made here and has no commit yet, so only looks merged."""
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
        """Map each branch name to its refs, the local one first."""
        found = defaultdict(list)
        listed = self._git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        for ref in listed.split():
            # As in refs/heads/NAME and refs/remotes/origin/NAME.
            leading_parts = 2 if ref.startswith("refs/heads/") else 3
            found[ref.split("/", leading_parts)[-1]].append(ref)
        return found

    def _git(self, *arguments: str) -> str:
        try:
            return run_git(self._repository, *arguments)
        except GitFailed as error:
            if not error.is_a_no:
                raise
            return ""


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
