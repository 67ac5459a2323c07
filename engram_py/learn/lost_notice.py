"""Telling the briefing, once, that memories have been lost.

Every briefing asks, so git is consulted only about a copy that is not in this working tree, and
only when the place in which it was last found has changed.
"""

import json
import os
from contextlib import suppress
from typing import Any

from engram_py.cache.index import Index
from engram_py.git.command import GitFailed
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.atomic import write_atomically
from engram_py.store.copies import Copies
from engram_py.text.lines import clip, counted

_MOST_NAMED = 2


def lost_warnings(index: Index, repository: Repository) -> list[str]:
    copies = Copies(repository)
    names = copies.names()
    if not names:
        return []
    here: set[str] = set()
    with suppress(OSError):
        here.update(os.listdir(repository.path(MEMORIES_DIR)))
    before = _load(repository)
    last_seen = {name: before[name] for name in names if name in before and name not in here}
    for name in here.intersection(before):
        if before[name].get("lost"):
            # It has come back by other means, so its next loss needs a new draft.
            with suppress(OSError):
                os.utime(copies.path(name))
    unknown = [name for name in names if name not in here and not _is_current(last_seen.get(name))]
    warnings = []
    if unknown:
        with logged(repository, "looking for lost memories", GitFailed):
            warnings = _locate(index, repository, unknown, last_seen)
    if last_seen != before:
        with suppress(OSError):
            write_atomically(_path(repository), json.dumps(last_seen).encode())
    return warnings


def _locate(
    index: Index, repository: Repository, names: list[str], last_seen: dict[str, Any]
) -> list[str]:
    from engram_py.learn.inbox import Inbox
    from engram_py.learn.known import Known
    from engram_py.learn.lost import whereabouts

    found = whereabouts(repository, names)
    for name, files in found.held.items():
        last_seen[name] = {"stamps": _stamps(files)}
    # Whatever has a copy and no other place, even if the copy is damaged.
    for name in set(names) - found.held.keys():
        last_seen[name] = {"stamps": _stamps([Copies(repository).path(name)]), "lost": True}
    if not found.lost:
        return []
    inbox, known = Inbox(repository), Known(index, repository)
    settled = inbox.seen() - {draft.id for draft in inbox.drafts()}
    lost = [draft for draft in found.drafts if draft.id not in settled and not known.holds(draft)]
    if not lost:
        return []
    named = "; ".join(clip(draft.memory.title, 80) for draft in lost[:_MOST_NAMED])
    return [
        f"{counted(len(lost), 'lost memory', 'lost memories')}, in no worktree, branch or stash "
        f"({named}). To restore: `engram learn`, then `engram inbox`."
    ]


def _is_current(place: dict[str, Any] | None) -> bool:
    stamps = (place or {}).get("stamps")
    return isinstance(stamps, dict) and stamps == _stamps(list(stamps))


def _stamps(paths: list[str]) -> dict[str, str]:
    stamps = dict.fromkeys(paths, "")
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps[path] = f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
    return stamps


def _path(repository: Repository) -> str:
    return repository.clone_state("written.json")


def _load(repository: Repository) -> dict[str, dict[str, Any]]:
    """What is known of each copy that was not in the working tree."""
    kept: dict[str, Any] = read_state(_path(repository), {})
    return {name: one for name, one in kept.items() if isinstance(one, dict)}
