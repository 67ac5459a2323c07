"""Failed attempts in other branches and worktrees, for `guard.other_branches`.

Nobody on this branch has accepted them, so only triggers count, and give at most READ_FIRST.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from engram_py.actions.action import Action
from engram_py.actions.gather import Facts, facts_of
from engram_py.cache import access
from engram_py.cache.branch_attempts import attempts_on_branches
from engram_py.cache.index import Index
from engram_py.git.branches import once_held
from engram_py.git.command import full_head_commit
from engram_py.git.repository import Repository, current_branch
from engram_py.git.worktrees import other_worktrees
from engram_py.guard.judgement import Judgement, Match
from engram_py.guard.rules.triggers import firings, suspects
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.status import NEVER_SUPERSEDE
from engram_py.model.triggers import readable
from engram_py.model.verdict import Verdict

_MOST_MATCHES = 3


class _Hit(NamedTuple):
    entry: Entry
    trigger: str
    # `place` describes where the attempt is; `home` is that branch's commit, or the worktree.
    place: str
    home: str | Repository


def with_other_branches(
    judgement: Judgement, repository: Repository, action: Action, patience: float
) -> Judgement:
    """Add matches from other branches. An error in reading them only adds a warning."""
    if not repository.is_git:
        return judgement
    try:
        hits = list(_hits(repository, facts_of(action, repository), patience))
        if not hits:
            return judgement
        unknown = access.read(repository, partial(_unknown_here, hits), patience=patience)
        kept = (hit for hit in unknown if not _was_forgotten(repository, hit))
        news = list(islice(kept, _MOST_MATCHES))
    except EngramError as error:
        warning = f"other branches were not checked: {error.message}"
        return judgement._replace(warnings=[*judgement.warnings, warning])
    return judgement._replace(matches=[*judgement.matches, *map(_match, news)])


def _match(hit: _Hit) -> Match:
    reason = f"it fires the trigger {readable(hit.trigger)} of an attempt that failed {hit.place}"
    return Match(hit.entry, Verdict.READ_FIRST, reason, 0.0, "rule")


def _hits(repository: Repository, facts: Facts, patience: float) -> Iterator[_Hit]:
    worktrees = other_worktrees(repository)
    for worktree in worktrees:
        yield from access.read(worktree, partial(_hits_in, worktree, facts), patience=patience)
    # Skip branches that a worktree has covered, uncommitted files included.
    answered = set(map(current_branch, worktrees))
    for entry, commit in attempts_on_branches(repository):
        branch = entry.branches[0]
        if branch in answered or not entry.in_force:
            continue
        if firing := next(iter(firings(entry.memory, facts)), None):
            yield _Hit(entry, firing.trigger, f"on the branch {branch}", commit)


def _hits_in(worktree: Repository, facts: Facts, index: Index) -> list[_Hit]:
    branch = current_branch(worktree)
    place, branches = f"in the worktree {worktree.root}", (branch,) if branch else ()
    return [
        _Hit(entry._replace(branches=branches), firing.trigger, place, worktree)
        for entry in suspects(index, facts)
        if entry.kind == "attempt" and entry.in_force and not entry.memory.private
        for firing in firings(entry.memory, facts)
    ]


def _unknown_here(hits: list[_Hit], index: Index) -> list[_Hit]:
    """The first hit of each memory that this branch neither has nor has superseded."""
    first: dict[tuple[int, str], _Hit] = {}
    for hit in hits:
        first.setdefault((hit.entry.id, hit.entry.title), hit)
    return [
        hit
        for hit in first.values()
        if not _is_held(index, hit.entry.memory) and not _is_superseded(index, hit.entry.memory)
    ]


def _was_forgotten(repository: Repository, hit: _Hit) -> bool:
    commit = hit.home if isinstance(hit.home, str) else full_head_commit(hit.home)
    return once_held(repository, hit.entry.file_path, commit)


def _is_held(index: Index, memory: Memory) -> bool:
    """Whether this branch has the memory, under any file name.

    An id alone proves nothing: two clones can issue the same one in the same second.
    """
    if index.rows_of_files([memory.file_path]):
        return True
    namesakes = index.at(row for row, _, _, title, _ in index.names() if title == memory.title)
    return any(
        entry.id == memory.id or entry.memory.triggers == memory.triggers
        for entry in namesakes.values()
    )


def _is_superseded(index: Index, memory: Memory) -> bool:
    return any(
        memory.id in entry.memory.supersedes
        and entry.status not in NEVER_SUPERSEDE
        and not entry.memory.private
        for entry in index.linking_to([memory.id])
    )
