"""Drafts from this project's past transcripts."""

import os
from collections.abc import Iterator
from functools import cache

from engram_py.git.repository import Repository, worktree_holding
from engram_py.git.worktrees import worktree_roots
from engram_py.hosts import all_hosts
from engram_py.hosts.base import Host, Used
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.history import Event
from engram_py.learn.work import observe


def drafts(repository: Repository) -> Iterator[Draft | Skipped]:
    """The newest first."""

    @cache
    def worktree_of(folder: str) -> Repository | None:
        """None for a folder of another project, even one that lies inside this one."""
        is_path = os.path.isabs(folder) and "\0" not in folder
        return worktree_holding(repository, folder) if is_path else None

    def drafts_of(host: type[Host], path: str, folder: str) -> Iterator[Draft]:
        history: list[Event] = []
        origin = f"{host.name} session {os.path.relpath(path, host.transcript_folder())}"
        for happened in host.read_transcript(path, folder):
            worktree = worktree_of(happened.cwd if isinstance(happened, Used) else folder)
            if worktree:
                events, found = observe(worktree, history, happened, origin)
                history += events
                yield from found

    worktrees = map(os.path.realpath, worktree_roots(repository))
    roots = list(dict.fromkeys([repository.root, *worktrees]))
    ours = [
        (host, path, folder)
        for host in all_hosts()
        for path, folder in host.transcripts(roots)
        if worktree_of(folder)
    ]
    if not ours:
        yield Skipped("past sessions", "no agent host has a transcript of this project")
    for transcript in sorted(ours, key=lambda one: os.path.getmtime(one[1]), reverse=True):
        yield from reversed(list(drafts_of(*transcript)))
