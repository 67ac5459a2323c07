"""The contradictions that a merge would bring, or has just brought."""

from typing import NamedTuple

from engram_py.cache.commits import read_snapshot
from engram_py.cache.index import Index
from engram_py.git.command import ask_git, split_records
from engram_py.git.objects import Objects
from engram_py.git.repository import Repository
from engram_py.guard.contradictions import Contradiction, brought_by, involving
from engram_py.model.finding import Finding
from engram_py.model.memory import MEMORIES_DIR
from engram_py.review.span import Span, differing_paths


class _State(NamedTuple):
    """What tells which memories a merge affects, besides those whose files it changes."""

    standings: dict[str, str]
    # The ids that the changed files link to.
    links: set[int]

    @classmethod
    def of(cls, index: Index, changed: list[str]) -> "_State":
        entries = index.at(index.rows_of_files(changed)).values()
        return cls(index.standings(), {id_ for entry in entries for id_ in entry.memory.links})


def new_contradictions(objects: Objects, span: Span) -> list[Finding]:
    """Return the contradictions that would exist after the merge, and do not on the base."""
    merged = span.merged
    if merged == span.base:
        return []
    differing = differing_paths(span.base, merged)
    before = read_snapshot(objects, span.base, lambda index: _State.of(index, differing))

    def after_merge(index: Index) -> list[Contradiction]:
        after = _State.of(index, differing)
        restated = [path for path, _ in before.standings.items() ^ after.standings.items()]
        linked = [entry.file_path for entry in index.with_ids(before.links | after.links)]
        affected = index.at(index.rows_of_files({*differing, *restated, *linked}))
        return involving(index, objects.repository, list(affected.values()))

    def new_to_base(index: Index) -> list[Finding]:
        entries = index.with_ids(entry.id for one in found for entry in one.entries)
        old = {one.finding().ids for one in involving(index, objects.repository, entries)}
        return [one.finding() for one in found if one.finding().ids not in old]

    found = read_snapshot(objects, merged, after_merge)
    return read_snapshot(objects, span.base, new_to_base) if found else []


def contradictions_merged(index: Index, repository: Repository) -> list[Finding]:
    # Against the index and not HEAD, since a squash commits nothing.
    command = ("diff-index", "--cached", "--name-only", "-z", "ORIG_HEAD", "--", MEMORIES_DIR)
    arrived = split_records(ask_git(repository, *command))
    return brought_by(index, repository, arrived) if arrived else []
