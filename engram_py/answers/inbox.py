"""The drafts that wait in this clone."""

from collections.abc import Sequence

from engram_py.answers.reader import Reader
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft
from engram_py.learn.inbox import Inbox
from engram_py.model.finding import WarnedDict


def waiting(repository: Repository, names: Sequence[str] | None) -> list[Draft]:
    """Without `names`, all but those whose rule has since left its file."""
    inbox = Inbox(repository)
    if names is not None:
        return inbox.named(names)
    from engram_py.learn.rules_files import no_longer_written

    drafts = inbox.drafts()
    outdated = no_longer_written(repository, drafts)
    return [draft for draft in drafts if draft not in outdated]


def dismiss(repository: Repository, names: Sequence[str] | None) -> list[Draft]:
    drafts = waiting(repository, names)
    Inbox(repository).settle(drafts)
    return drafts


def against_frozen(reader: Reader, drafts: Sequence[Draft]) -> WarnedDict[str, list[str]]:
    from engram_py.contradictions.reports import frozen_against

    clashes = reader.read(lambda index: frozen_against(index, [draft.memory for draft in drafts]))
    return reader.warned(WarnedDict(zip((draft.id for draft in drafts), clashes, strict=True)))
