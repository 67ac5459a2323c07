"""Where the last agent session left the work, kept privately for the next briefing."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, code_files
from engram_py.model.ids import age, id_at, utc_today
from engram_py.model.text import clip, counted

_FILE = "last-stop.json"


class Progress(NamedTuple):
    """Enough to tell later whether anything was committed, or recorded."""

    commit: str
    branch: str
    memories: int


def save_stop(repository: Repository, work: WorkState, commits: int) -> None:
    from engram_py.store.atomic import write_atomically

    files = code_files(work.uncommitted)
    state = [id_at(datetime.now(UTC)), work.branch, work.commit, commits, len(files), files[:3]]
    with suppress(OSError):
        if repository.is_git:
            write_atomically(repository.worktree_state(_FILE), json.dumps(state).encode())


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
    done = [f"{counted(commits, 'new commit')}"] if commits else []
    done += (
        [f"{counted(count, 'uncommitted file')} ({clip(', '.join(files), 120)})"] if count else []
    )
    when = age(stopped, utc_today())
    return [f"The last session stopped {when} with {' and '.join(done)}, and left no handoff."]
