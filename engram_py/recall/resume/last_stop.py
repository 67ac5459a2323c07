"""Where the last agent session left the work, kept privately for the next briefing."""

import json
import time
from datetime import UTC, datetime
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.command import head_commit
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, code_files, commits_made_here, commits_since, work_state
from engram_py.model.finding import Warned
from engram_py.model.ids import age, id_at, utc_today
from engram_py.model.text import clip, counted

_FILE = "last-stop.json"


class _ProgressFields(NamedTuple):
    commit: str
    # In seconds since 1970.
    time: int
    newest_id: int


class Progress(Warned, _ProgressFields):
    """Enough to tell later whether anything was committed, or recorded."""


def progress_now(index: Index, repository: Repository) -> Progress:
    return Progress(head_commit(repository) or "", int(time.time()), index.totals()[2])


def save_stop(repository: Repository, since: Progress | None) -> int:
    """Returns the commits made since then, without those that a pull or a switch brought."""
    from engram_py.store.atomic import write_atomically

    work = work_state(repository)
    commits = _own_commits(repository, since) if since else 0
    files = code_files(work.uncommitted)
    state = [id_at(datetime.now(UTC)), work.branch, work.commit, commits, len(files), files[:3]]
    with logged(repository, "noting where the work stopped", OSError):
        if repository.is_git:
            write_atomically(repository.worktree_state(_FILE), json.dumps(state).encode())
    return commits


def _own_commits(repository: Repository, since: Progress) -> int:
    commits = commits_since(repository, since.commit, made_after=since.time)
    if not commits:
        return 0
    made_here = commits_made_here(repository, since.commit, since.time)
    return commits if made_here is None else min(commits, made_here)


def stop_warnings(index: Index, repository: Repository, work: WorkState) -> list[str]:
    try:
        with open(repository.worktree_state(_FILE), "rb") as file:
            stopped, branch, commit, commits, count, files = json.load(file)
    except (OSError, ValueError, TypeError):
        return []
    handoffs = index.entries(Filter(["handoff"], ["active"]), 20)
    handed_off = any(
        e.memory.branch == (branch or "") and (e.id > stopped or e.memory.commit == commit)
        for e in handoffs
    )
    if branch != work.branch or handed_off or not (commits or count):
        return []
    done = []
    if commits:
        done.append(counted(commits, "new commit"))
    if count:
        done.append(f"{counted(count, 'uncommitted file')} ({clip(', '.join(files), 120)})")
    when = age(stopped, utc_today())
    return [f"The last session stopped {when} with {' and '.join(done)}, and left no handoff."]
