"""Searching this branch together with those that have not been merged into it."""

from collections.abc import Callable

from engram_py.cache.commits import read_snapshot, working_snapshot
from engram_py.cache.index import Filter, Index
from engram_py.git.branches import elsewhere
from engram_py.git.objects import Objects, require_git
from engram_py.git.repository import current_branch
from engram_py.git.state import uncommitted_files
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.recall.history import family, standing_among

# Matches that turn out to be hidden on their own branch are dropped, so more are fetched.
_SPARE = 30


def across_branches(
    objects: Objects,
    make_filter: Callable[[Index], Filter],
    find: Callable[[Index, Filter, int], list[Entry]],
    limit: int,
) -> list[Entry]:
    """Search all branches in one index of distinct files; each hit has its branch's status."""
    repository = objects.repository
    require_git(repository)
    here = working_snapshot(objects, uncommitted_files(repository), private=True)
    others = elsewhere(objects, here)

    def on_its_branch(index: Index, hit: Entry) -> Entry:
        if homes := others.homes.get(hit.file_path):
            files = objects.memories_at(homes[0].commit)
            names = tuple(branch.name for branch in homes)
        else:
            files = here
            names = () if hit.memory.personal else (current_branch(repository) or "HEAD",)
        related = [entry.memory for entry in family(index, [hit.id]) if entry.file_path in files]
        there = standing_among(index, related)[hit.file_path]
        return hit._replace(standing=there.standing, status=there.status, branches=names)

    def ask(index: Index) -> list[Entry]:
        only = make_filter(index)
        found: list[Entry] = []
        for hit in find(index, only._replace(statuses=(), include_hidden=True), limit + _SPARE):
            entry = on_its_branch(index, hit)
            if _has_wanted_status(entry, only):
                found.append(entry)
            if len(found) == limit:
                break
        return found

    return read_snapshot(objects, here | others.files, ask, "branches")


def _has_wanted_status(entry: Entry, only: Filter) -> bool:
    if only.statuses:
        return entry.status in only.statuses
    return only.include_hidden or entry.status not in HIDDEN_STATUSES
