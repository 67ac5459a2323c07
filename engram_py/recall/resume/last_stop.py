"""Where the last agent session left the work, kept privately for the next briefing."""

import json
import os
import time
from datetime import UTC, datetime
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state import WorkState, code_files, commits_made_here, commits_since
from engram_py.git.tree_state import TreeState
from engram_py.model.ids import DIGITS, age, id_at, is_id, utc_today
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import personal_dir
from engram_py.text.lines import clip, counted

_FILE = "last-stop.json"


class Progress(NamedTuple):
    """Enough to tell later whether anything was committed, or recorded."""

    commit: str
    # In seconds since 1970.
    time: int
    newest_id: int


def progress_at(commit: str, newest_id: int) -> Progress:
    return Progress(commit, int(time.time()), newest_id)


def newest_memory_id(repository: Repository) -> int:
    """Read the newest id from file names, since the end of a turn seldom needs the cache."""
    folders = (repository.path(MEMORIES_DIR), repository.clone_state("private"), personal_dir())
    names = [name for one in folders if one and os.path.isdir(one) for name in os.listdir(one)]
    return int(next(filter(is_id, (name[:DIGITS] for name in sorted(names, reverse=True))), 0))


def save_stop(repository: Repository, now: TreeState, since: Progress | None) -> None:
    """Save where the work stopped. Commits that a pull or a switch brought are not counted."""
    from engram_py.store.atomic import write_atomically

    commits = _own_commits(repository, since) if since and since.commit != now.head else 0
    files, branch = code_files(list(now.stamps)), current_branch(repository)
    state = [id_at(datetime.now(UTC)), branch, now.head, commits, len(files), files[:3]]
    with logged(repository, "noting where the work stopped", OSError):
        if repository.is_git:
            write_atomically(repository.worktree_state(_FILE), json.dumps(state).encode())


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
