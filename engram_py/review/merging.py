"""The contradictions that a merge would bring, or has just brought."""

from engram_py.cache.commits import read_snapshot
from engram_py.cache.index import Index
from engram_py.contradictions.reports import brought_by
from engram_py.contradictions.search import in_store
from engram_py.git.command import ask_git, split_records
from engram_py.git.objects import Objects
from engram_py.git.repository import Repository
from engram_py.model.finding import Finding
from engram_py.model.memory import MEMORIES_DIR
from engram_py.review.span import Span


def new_contradictions(objects: Objects, span: Span) -> list[Finding]:
    """Those that would stand after the merge, and do not on the base."""
    merged = span.merged
    if merged == span.base:
        return []
    after = [found.finding() for found in read_snapshot(objects, merged, in_store)]
    before = read_snapshot(objects, span.base, in_store) if after else []
    known = {found.finding().ids for found in before}
    return [finding for finding in after if finding.ids not in known]


def contradictions_merged(index: Index, repository: Repository) -> list[Finding]:
    # Against the index and not HEAD, since a squash commits nothing.
    command = ("diff-index", "--cached", "--name-only", "-z", "ORIG_HEAD", "--", MEMORIES_DIR)
    arrived = split_records(ask_git(repository, *command))
    return brought_by(index, arrived) if arrived else []
