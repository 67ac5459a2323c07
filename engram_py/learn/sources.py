"""Which sources a run of `learn` reads. A new source is one module and a line here."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.learn import lost, reverts, rules_files
from engram_py.learn.run import Source
from engram_py.model.errors import EngramError


class Learnable(NamedTuple):
    """A quick count, without the checks that drafting makes."""

    rules_files: int
    rules: int
    reverts: int


def chosen(paths: Sequence[str], *, with_reverts: bool, with_sessions: bool) -> list[Source]:
    """With nothing asked for, all but the transcripts. `paths` are from the root."""
    rules = partial(rules_files.drafts, paths=paths)
    if not (paths or with_reverts or with_sessions):
        return [rules, reverts.drafts, lost.drafts]
    asked: list[tuple[bool, Source]] = [
        (bool(paths), rules),
        (with_reverts, reverts.drafts),
    ]
    return [source for is_asked, source in asked if is_asked]


def learnable(repository: Repository) -> Learnable:
    files, rules = rules_files.count(repository)
    return Learnable(files, rules, reverts.count(repository))


def from_root(repository: Repository, start: str, typed: str) -> str:
    path = repository.as_typed(typed, start)
    if path is None:
        hint = f"Give a file or folder under {repository.root}."
        raise EngramError(f"{typed} is outside this repository", hint=hint)
    if not os.path.exists(repository.path(path)):
        hint = "Give a rules file, such as AGENTS.md, or a folder; or none, to find them all."
        raise EngramError(f"{typed} does not exist", hint=hint)
    return path
