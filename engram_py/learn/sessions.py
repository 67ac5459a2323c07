"""What the person said in this project's past transcripts."""

import os
from collections.abc import Iterator

from engram_py.git.repository import Repository, worktree_holding
from engram_py.git.worktrees import worktree_roots
from engram_py.hosts import all_hosts
from engram_py.hosts.base import is_notification
from engram_py.store.secrets import redacted

# A longer message is a paste or a specification.
_LONGEST_MESSAGE = 2000


def past_messages(repository: Repository) -> Iterator[str]:
    """The newest first, without secrets."""
    worktrees = map(os.path.realpath, worktree_roots(repository))
    roots = list(dict.fromkeys([repository.root, *worktrees]))
    ours = [
        (host, path)
        for host in all_hosts()
        for path, folder in host.transcripts(roots)
        # A folder inside this project may be another one's.
        if os.path.isabs(folder) and "\0" not in folder and worktree_holding(repository, folder)
    ]
    for host, path in sorted(ours, key=lambda one: os.path.getmtime(one[1]), reverse=True):
        for message in reversed(list(host.messages_in(path))):
            if 0 < len(message.strip()) <= _LONGEST_MESSAGE and not is_notification(message):
                yield redacted(message.strip())
