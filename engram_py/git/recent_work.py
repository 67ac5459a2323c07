"""What has been committed since a given commit, for a handoff."""

from typing import NamedTuple

from engram_py.git.changes import empty_tree
from engram_py.git.command import ask_git, full_head_commit, split_records
from engram_py.git.repository import Repository
from engram_py.git.state import default_refs, fork_point, is_hash

MOST_COMMITS = 20


class RecentWork(NamedTuple):
    # Which commits these are, in words.
    window: str
    commits: list[str]
    summary: str
    files: list[str]


def recent_work(repository: Repository, last_handoff_commit: str) -> RecentWork:
    since, window = _window(repository, last_handoff_commit)
    # Otherwise the commits are just the latest, and may be anybody's work.
    is_own_work = since is not None
    span = f"{since}..HEAD" if since else "HEAD"
    listed = ask_git(repository, "log", f"-{MOST_COMMITS + 1}", "--format=%h %s", span, "--")
    commits = (listed or "").splitlines()
    if len(commits) > MOST_COMMITS:
        since, window = commits.pop().split()[0], f"the last {MOST_COMMITS}"
    if not commits:
        return RecentWork(window, [], "", [])
    since = since or empty_tree(repository)
    diff = ("diff-tree", "-r", since, "HEAD")
    summary = ask_git(repository, *diff, "--shortstat", "--", ":!.agents") or ""
    files = []
    if is_own_work:
        files = split_records(ask_git(repository, *diff, "--name-only", "-z", "--diff-filter=d"))
    return RecentWork(window, commits, summary.strip(), files)


def _window(repository: Repository, last: str) -> tuple[str | None, str]:
    # After a rebase the handoff's commit is no longer behind us.
    if is_hash(last) and ask_git(repository, "merge-base", "--is-ancestor", last, "HEAD") == "":
        return last, f"since the last handoff, at {last[:7]}"
    fork = fork_point(repository, default_refs(repository))
    if fork and fork != full_head_commit(repository):
        return fork, f"since the branch began, at {fork[:7]}"
    return None, "all so far"
