"""Which sources a run of `learn` reads. A new source is one module and a line here."""

import os
from collections.abc import Sequence

from engram_py.git.repository import Repository
from engram_py.learn import lost, reverts
from engram_py.learn.run import Source
from engram_py.model.errors import EngramError


def chosen(
    repository: Repository, paths: Sequence[str], *, with_reverts: bool, with_sessions: bool
) -> list[Source]:
    """With nothing asked for, all but the transcripts. `paths` are from the root."""
    sources: list[Source] = []
    is_default = not (paths or with_reverts or with_sessions)
    if with_reverts or is_default:
        sources.append(reverts.drafts)
    if is_default:
        sources.append(lost.drafts)
    return sources


def from_root(repository: Repository, start: str, typed: str) -> str:
    path = repository.as_typed(typed, start)
    if path is None:
        hint = f"Give a file or folder under {repository.root}."
        raise EngramError(f"{typed} is outside this repository", hint=hint)
    if not os.path.exists(repository.path(path)):
        hint = "Give a rules file, such as AGENTS.md, or a folder; or none, to find them all."
        raise EngramError(f"{typed} does not exist", hint=hint)
    return path
