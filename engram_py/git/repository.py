"""Finding the repository by reading `.git`, since starting git costs as much as a query."""

import os
from contextlib import suppress
from typing import NamedTuple

from engram_py.model import limits
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR

# Stands in for the git directory in a folder that has none.
PLAIN_STATE_DIR = ".agents/.engram"


class Repository(NamedTuple):
    """Absolute paths. `git_dir` is this worktree's own; `common_dir` is the whole clone's."""

    root: str
    git_dir: str
    common_dir: str
    is_git: bool = True

    @property
    def keeps_state(self) -> bool:
        """A plain folder gets no cache until someone runs `init` or writes there."""
        return self.is_git or os.path.isdir(self.git_dir)

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def worktree_state(self, *names: str) -> str:
        return os.path.join(self.git_dir, "engram", *names)

    def clone_state(self, *names: str) -> str:
        return os.path.join(self.common_dir, "engram", *names)

    def relative(self, path: str, start: str | None = None) -> str | None:
        """`path` from the root, with forward slashes; None when it lies outside."""
        absolute = os.path.normpath(os.path.join(start or self.root, path))
        # The second try covers a root that was reached through a symlink.
        inside = self._beneath(absolute)
        if inside is None and "\0" not in absolute and len(absolute) < limits.PATH_CHARACTERS:
            return self._beneath(os.path.realpath(absolute))
        return inside

    def as_typed(self, path: str, start: str) -> str | None:
        """Like `relative`, for a person in `start`, who may mean it from there or from the root."""
        here = os.path.join(start, path)
        without_lines = os.path.join(start, path.partition(":")[0])
        means_here = path.startswith("..") or any(map(os.path.lexists, (here, without_lines)))
        return self.relative(here if means_here else path)

    def _beneath(self, absolute: str) -> str | None:
        prefix = os.path.join(self.root, "")
        start = os.path.join(absolute, "")[: len(prefix)]
        if os.path.normcase(start) == os.path.normcase(prefix) or _is_same_folder(start, prefix):
            return absolute[len(prefix) :].replace(os.sep, "/")
        return None


def _is_same_folder(one: str, other: str) -> bool:
    """On macOS, as a rule, case does not count in a name."""
    return one.lower() == other.lower() and os.path.isdir(one) and os.path.samefile(one, other)


def discover(start: str | os.PathLike[str]) -> Repository:
    """The repository around `start`, or else the nearest plain folder that has memories."""
    folder = os.path.realpath(start)
    if not os.path.isdir(folder):
        raise EngramError(f"{os.fspath(start)} is not a folder", hint="Check the path.")
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    plain = None
    while True:
        if git_dir := _git_dir_of(folder):
            return _repository(folder, git_dir)
        if plain is None and os.path.isdir(os.path.join(folder, MEMORIES_DIR)):
            plain = folder
        parent = os.path.dirname(folder)
        if parent == folder or parent in ceilings:
            break
        folder = parent
    if os.environ.get("GIT_DIR") and os.environ.get("GIT_WORK_TREE"):
        return _repository(*(os.path.realpath(os.environ[v]) for v in ("GIT_WORK_TREE", "GIT_DIR")))
    if plain:
        return plain_folder(plain)
    if all(os.path.exists(os.path.join(start, name)) for name in ("HEAD", "objects", "refs")):
        raise bare_container_problem(os.path.abspath(start))
    raise EnvironmentProblem(
        f"{os.path.abspath(start)} is not in a git repository",
        hint="Run `git init` first, or `engram init --no-git` to use a plain folder.",
    )


def worktree_holding(repository: Repository, path: str) -> Repository | None:
    """The clone's worktree in which the absolute `path` lies, or would lie."""
    folder = path[: limits.PATH_CHARACTERS]
    while not os.path.isdir(folder) and folder != (parent := os.path.dirname(folder)):
        folder = parent
    try:
        other = discover(folder)
    except EngramError:
        return None
    return other if other.common_dir == repository.common_dir else None


def plain_folder(folder: str | os.PathLike[str]) -> Repository:
    root = os.path.realpath(folder)
    state = os.path.join(root, *PLAIN_STATE_DIR.split("/"))
    return Repository(root, state, state, is_git=False)


def current_branch(repository: Repository) -> str | None:
    """None on a detached HEAD. During a rebase, the branch being rebased."""
    if not repository.is_git:
        return None
    head = _first_line(repository.git_dir, "HEAD").removeprefix("ref: ")
    if head == "refs/heads/.invalid":  # a reftable repository keeps HEAD elsewhere
        from engram_py.git.command import ask_git

        head = ask_git(repository, "symbolic-ref", "-q", "HEAD") or ""
    if not head.startswith("refs/heads/"):
        head = _first_line(repository.git_dir, "rebase-merge", "head-name") or _first_line(
            repository.git_dir, "rebase-apply", "head-name"
        )
    return head.removeprefix("refs/heads/") if head.startswith("refs/heads/") else None


def is_bare_container(repository: Repository) -> bool:
    """Whether `.git` here is, or points to, a bare repository, whose worktrees lie elsewhere."""
    if repository.git_dir != repository.common_dir or not os.path.lexists(repository.path(".git")):
        return False
    is_bare = False
    for name in ("config", "config.worktree"):
        with suppress(OSError), open(os.path.join(repository.git_dir, name), "rb") as file:
            for line in file:
                key, _, value = line.lower().partition(b"=")
                if key.strip() == b"bare":
                    is_bare = value.strip().startswith((b"true", b"yes", b"on", b"1"))
    return is_bare


def bare_container_problem(folder: str) -> EnvironmentProblem:
    return EnvironmentProblem(
        f"{folder} holds a bare repository, so no branch's memories apply here",
        hint="Work in one of its worktrees: `git worktree list` names them.",
    )


def is_rebasing(repository: Repository) -> bool:
    folders = ("rebase-merge", "rebase-apply")
    return any(os.path.isdir(os.path.join(repository.git_dir, name)) for name in folders)


def _repository(root: str, git_dir: str) -> Repository:
    common = _first_line(git_dir, "commondir")
    common_dir = os.path.realpath(os.path.join(git_dir, common)) if common else git_dir
    return Repository(root, git_dir, common_dir)


def _git_dir_of(folder: str) -> str | None:
    dot_git = os.path.join(folder, ".git")
    if not os.path.isfile(dot_git):
        # It may be a symlink, and git names its files by their real paths.
        has_head = os.path.lexists(os.path.join(dot_git, "HEAD"))
        return os.path.realpath(dot_git) if has_head else None
    named = _first_line(dot_git).removeprefix("gitdir: ")
    git_dir = os.path.realpath(os.path.join(folder, named))
    if not os.path.lexists(os.path.join(git_dir, "HEAD")):
        raise EnvironmentProblem(
            f"{dot_git} points to {named}, which is not a git directory",
            hint="If this worktree or its clone has moved, run `git worktree repair`.",
        )
    return git_dir


def _first_line(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return os.fsdecode(file.readline(4096).rstrip(b"\r\n"))
    except OSError:
        return ""
