"""What is going on in the working tree and on the branch. Git's own CLI answers, since libgit2
is wrong about sparse checkouts and LFS files."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from engram_py.git.command import GitProcess, ask_git, run_git, split_records
from engram_py.git.repository import Repository, current_branch
from engram_py.model.errors import EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
# Where the path stands in each type of `status --porcelain=v2` record.
_PATH_FIELD = {"1": 8, "u": 10, "?": 1}
_STATUS = (
    *("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z"),
    *("--untracked-files=all", "--ignore-submodules=dirty"),
)
# Lists the refs that could be the default branch.
_DEFAULT_CANDIDATES = (
    *("for-each-ref", "--format=%(refname) %(symref) %(upstream:remotename)", "refs/heads"),
    *(f"refs/remotes/*/{name}" for name in ("HEAD", *_USUAL_DEFAULTS)),
)
# Without a bound, a folder of build output could fill every answer.
_MOST_PATHS = 5000


class WorkState(NamedTuple):
    branch: str | None = None
    commit: str | None = None
    uncommitted: tuple[str, ...] = ()
    # Committed on this branch since it left the default one.
    branch_files: tuple[str, ...] = ()
    unpushed_memories: int = 0


def start_work_state(repository: Repository) -> Callable[[], WorkState]:
    """Start git, and return a function that waits for the result, so the caller can work on."""
    if not repository.is_git:
        return WorkState
    branch = current_branch(repository)
    try:
        status = GitProcess(repository, *_STATUS)
        candidates = GitProcess(repository, *_DEFAULT_CANDIDATES)
    except EnvironmentProblem:
        return lambda: WorkState(branch)

    @cache
    def finish() -> WorkState:
        try:
            return _work_state(repository, branch, status, _read_refs(candidates.answer()))
        except EnvironmentProblem:
            return WorkState(branch)

    return finish


def _work_state(
    repository: Repository, branch: str | None, status: GitProcess, refs: dict[str, "_Ref"]
) -> WorkState:
    unpushed = None
    if any(ref.startswith("refs/remotes/") for ref in refs):
        log = ("log", "--format=", "--name-only", "-z", "--diff-filter=AM", "--no-renames")
        unpushed = GitProcess(repository, *log, "HEAD", "--not", "--remotes", "--", MEMORIES_DIR)
    defaults = _default_refs(refs)
    branch_files = None
    if f"refs/heads/{branch}" not in defaults and (base := fork_point(repository, defaults)):
        diff = ("diff-tree", "-r", "--name-only", "-z", "--no-renames")
        branch_files = ask_git(repository, *diff, base, "HEAD")
    return WorkState(
        branch,
        *_read_status(status.answer()),
        tuple(split_records(branch_files)),
        len(set(split_records(unpushed.answer()))) if unpushed else 0,
    )


def uncommitted_files(repository: Repository) -> tuple[str, ...]:
    return _read_status(ask_git(repository, *_STATUS))[1]


def tree_status(repository: Repository) -> tuple[str | None, tuple[str, ...]]:
    """The commit that is checked out, and the files that differ from it. Raises if git fails."""
    return _read_status(run_git(repository, *_STATUS))


def _read_status(output: str | None) -> tuple[str | None, tuple[str, ...]]:
    """The commit that is checked out, and the files that differ from it."""
    commit, uncommitted = None, []
    for record in split_records(output):
        if record.startswith("# branch.oid ") and "(" not in record:
            commit = record.split()[2][:12]
        elif record[0] in _PATH_FIELD:
            uncommitted.append(record.split(" ", _PATH_FIELD[record[0]])[-1])
    return commit, tuple(uncommitted)


def code_files(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if not path.startswith(".agents/")][:_MOST_PATHS]


def default_refs(repository: Repository) -> list[str]:
    """The default branch, local and remote, where each exists."""
    return _default_refs(_read_refs(ask_git(repository, *_DEFAULT_CANDIDATES)))


def fork_point(repository: Repository, bases: Sequence[str], head: str = "HEAD") -> str | None:
    return ask_git(repository, "merge-base", head, *bases) if bases else None


def commits_being_merged(repository: Repository) -> list[str]:
    # Git runs pre-merge-commit before it writes MERGE_HEAD, but names each side in a variable.
    sides = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    # Windows gives the names of variables in capitals.
    names = [*filter(is_hash, map(str.lower, sides)), "MERGE_HEAD"]
    found = [ask_git(repository, "rev-parse", "-q", "--verify", f"{n}^{{commit}}") for n in names]
    return list(dict.fromkeys(filter(None, found)))


def commits_since(repository: Repository, commit: str, *, made_after: int = 0) -> int | None:
    """Count later commits that changed more than memory; None if `commit` is unknown here."""
    if not is_hash(commit) and (commit or not made_after):
        return None
    span = (f"--max-age={made_after:d}", f"{commit}..HEAD" if commit else "HEAD")
    count = ask_git(repository, "rev-list", "--count", *span, "--", ":!.agents")
    return int(count) if count else None


def commits_made_here(repository: Repository, after: str, since: int) -> int | None:
    """Count local commits by the reflog, which tells them from pulls. None without a reflog."""
    log = ask_git(repository, "reflog", "-200", "--date=unix", "--format=%H %gd %gs")
    if not log:
        return None
    made = re.findall(r"(?m)^(\w+) \S*@\{(\d+)\} (?:commit|cherry-pick|revert)\b", log)
    later = takewhile(lambda move: not (after and move[0].startswith(after)), made)
    return sum(int(time) >= since for _, time in later)


def is_hash(text: str) -> bool:
    """Whether the text is a commit hash. Untrusted text must not reach git as an option."""
    return bool(re.fullmatch(r"[0-9a-f]{4,64}", text))


class _Ref(NamedTuple):
    # Empty unless it is symbolic.
    target: str
    # The remote that a local branch tracks.
    remote: str


def _read_refs(output: str | None) -> dict[str, _Ref]:
    rows = [line.split(" ", 2) for line in (output or "").split("\n") if line]
    return {name: _Ref(target, tracked) for name, target, tracked in rows}


def _default_refs(refs: dict[str, _Ref]) -> list[str]:
    prefix = f"refs/remotes/{_home_remote(refs)}/"
    declared = refs[prefix + "HEAD"].target if prefix + "HEAD" in refs else ""
    for name in (declared.removeprefix(prefix), *_USUAL_DEFAULTS):
        places = (f"refs/heads/{name}", prefix + name)
        if found := [ref for ref in places if ref in refs or ref == declared]:
            return found
    return []


def _home_remote(refs: dict[str, _Ref]) -> str:
    """The remote that the clone came from, whatever it is called."""
    remotes = [name.split("/")[2] for name in refs if name.startswith("refs/remotes/")]
    usual = [refs[name] for short in _USUAL_DEFAULTS if (name := f"refs/heads/{short}") in refs]
    if usual:
        # A remote that it does not track may be another project's, as for a subtree.
        candidates = [branch.remote for branch in usual]
    else:
        candidates = [*(ref.remote for ref in refs.values()), *remotes]
    return next((name for name in ("origin", *candidates) if name in remotes), "origin")
