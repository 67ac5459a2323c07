"""The drafts that wait in this clone."""

from collections.abc import Sequence

from engram_py.answers.reader import Reader
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import record_dismissal
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry, Standing
from engram_py.model.finding import WarnedDict
from engram_py.model.memory import Memory
from engram_py.model.rule_places import RULES_SOURCE
from engram_py.recall.checks import Checks


def waiting(repository: Repository, names: Sequence[str] | None) -> list[Draft]:
    """Without `names`, all but those whose quote this worktree does not have."""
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


def against_frozen(reader: Reader, drafts: Sequence[Draft]) -> WarnedDict[str, list[str]]:
    from engram_py.guard.contradictions import involving

    def warnings(index: Index, memory: Memory) -> list[str]:
        found = involving(index, reader.repository, [Entry(memory, Standing(), "active")])
        others = [one.other_than(memory) for one in found]
        return [f"it contradicts frozen {named(e.memory)}" for e in others if e.status == "frozen"]

    found = reader.read(lambda index: {d.id: warnings(index, d.memory) for d in drafts})
    return reader.warned(WarnedDict(found))


def nearest(reader: Reader, drafts: Sequence[Draft]) -> dict[str, list[Entry]]:
    from engram_py.record.similar import neighbours_of

    return reader.read(lambda index: {d.id: neighbours_of(index, d.memory).nearest for d in drafts})
