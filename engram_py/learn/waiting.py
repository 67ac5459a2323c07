"""The drafts that wait in this clone."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import record_dismissal
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry, Standing
from engram_py.model.finding import WarnedList
from engram_py.model.memory import Memory
from engram_py.model.rule_places import RULES_SOURCE
from engram_py.recall.checks import Checks
from engram_py.recall.reader import Reader


def waiting(repository: Repository, names: Sequence[str] | None) -> list[Draft]:
    """Return the named drafts, or else all but those whose quote this worktree lacks."""
    inbox = Inbox(repository)
    if names is not None:
        return inbox.named(names)
    checks = Checks(repository)
    marked = ((d, d.memory._replace(source_id=d.source_id)) for d in inbox.drafts())
    return [
        draft
        for draft, memory in marked
        if draft.source != RULES_SOURCE or not checks.quote_state(memory)
    ]


def dismiss(repository: Repository, names: Sequence[str] | None) -> list[Draft]:
    drafts = waiting(repository, names)
    record_dismissal(repository, drafts)
    Inbox(repository).settle(drafts)
    return drafts


class DraftContext(NamedTuple):
    """What the store says about a draft."""

    nearest: list[Entry]
    # One for each frozen memory that it contradicts.
    warnings: list[str]


def contexts(reader: Reader, drafts: Sequence[Draft]) -> WarnedList[DraftContext]:
    from engram_py.guard.contradictions import involving
    from engram_py.record.similar import neighbours_of

    def context(index: Index, memory: Memory) -> DraftContext:
        found = involving(index, reader.repository, [Entry(memory, Standing(), "active")])
        frozen = [e for one in found if (e := one.other_than(memory)).status == "frozen"]
        warnings = [f"it contradicts frozen {named(entry.memory)}" for entry in frozen]
        return DraftContext(neighbours_of(index, memory).nearest, warnings)

    return reader.read_list(lambda index: [context(index, draft.memory) for draft in drafts])
