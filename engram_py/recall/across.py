"""Searching this branch together with those that have not been merged into it."""

from collections.abc import Callable

from engram_py.cache.commits import read_snapshot
from engram_py.cache.index import Filter, Index
from engram_py.cache.loose import working_snapshot
from engram_py.git.branches import elsewhere
from engram_py.git.objects import Objects, require_git
from engram_py.git.repository import current_branch
from engram_py.git.state import uncommitted_files
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.recall.lineage import family, standing_among

# Matches that turn out to be hidden on their own branch are dropped, so more are fetched.
_SPARE = 30


def across_branches(
    objects: Objects,
    make_filter: Callable[[Index], Filter],
    find: Callable[[Index, Filter, int], list[Entry]],
    limit: int,
) -> list[Entry]:
    """One index holds each distinct file once. A result has the status of its own branch."""
    repository = objects.repository
    require_git(repository)
    here = working_snapshot(objects, uncommitted_files(repository), private=True)
    others = elsewhere(objects, here)

    def ask(index: Index) -> list[Entry]:
        only = make_filter(index)
        found: list[Entry] = []
        for hit in find(index, only._replace(statuses=(), include_hidden=True), limit + _SPARE):
            homes = others.homes.get(hit.file_path)
            held = objects.memories_at(homes[0].commit) if homes else here
            related = [e.memory for e in family(index, [hit.id]) if e.file_path in held]
            at_home = standing_among(index, related)[hit.file_path]
            visible = only.include_hidden or at_home.status not in HIDDEN_STATUSES
            if at_home.status in only.statuses if only.statuses else visible:
                names = [b.name for b in homes] if homes else [current_branch(repository) or "HEAD"]
                found.append(
                    hit._replace(
                        standing=at_home.standing,
                        status=at_home.status,
                        branches=() if hit.memory.personal else tuple(names),
                    )
                )
            if len(found) == limit:
                break
        return found

    return read_snapshot(objects, here | others.files, ask, "branches")
