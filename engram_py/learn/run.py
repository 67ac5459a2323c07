"""`engram learn` with no model: drafts of reverts and lost memories, and what is still unread."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache import access
from engram_py.git.repository import Repository
from engram_py.learn import lost, reverts
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import Known
from engram_py.learn.noticed import Noticed
from engram_py.learn.sources import NOTICED, Source, Sources
from engram_py.store.writer import prepare_state


class Learned(NamedTuple):
    drafts: list[Draft]
    skipped: list[Skipped]
    # How many of `skipped` were refused, and can be mended.
    refused: int = 0
    # What a draft's author should look at again.
    warnings: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "drafts": [draft.to_json() for draft in self.drafts],
            "skipped": [skipped._asdict() for skipped in self.skipped],
            "warnings": list(self.warnings),
        }


class Learnable(NamedTuple):
    """A quick count, without the checks that drafting makes."""

    rules_files: int
    # The files' non-blank lines. Only an agent can tell which are rules.
    rules: int
    reverts: int


def learn(repository: Repository, *, with_lost: bool) -> Learned:
    found = [*reverts.drafts(repository), *(lost.drafts(repository) if with_lost else ())]
    in_store = known(repository)
    fresh = [one for one in found if isinstance(one, Draft) and not in_store.holds(one)]
    added, refused = Inbox(repository).add(fresh)
    # A full inbox or a secret is something to act on, so those are said first.
    return Learned(added, [*refused, *(one for one in found if isinstance(one, Skipped))])


def known(repository: Repository) -> Known:
    prepare_state(repository)
    return access.read(repository, lambda index: Known(index, repository))


def unread(repository: Repository, sources: Sequence[Source]) -> list[Source]:
    """Return the sources whose present text no agent has read, in this clone or a teammate's."""
    read = known(repository).source_hashes() | Inbox(repository).seen()
    return [source for source in sources if source.hash not in read]


def mark_read(repository: Repository, sources: Sequence[Source]) -> None:
    Inbox(repository).note_seen([source.hash for source in sources])
    for source in sources:
        if source.name == NOTICED:
            Noticed(repository).forget(source.text)


def learnable(repository: Repository) -> Learnable:
    files = unread(repository, Sources(repository, repository.root).rules_files)
    lines = sum(bool(line.strip()) for file in files for line in file.text.split("\n"))
    return Learnable(len(files), lines, reverts.count(repository))
