"""`engram learn`: asking each source, and putting what is new in the inbox."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from engram_py.cache import access
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import Known
from engram_py.learn.rules_files import no_longer_written
from engram_py.store.writer import prepare_state

# Yields its best drafts first.
Source = Callable[[Repository], Iterable[Draft | Skipped]]


class Learned(NamedTuple):
    drafts: list[Draft]
    skipped: list[Skipped]

    def to_json(self) -> dict[str, Any]:
        return {
            "drafts": [draft.to_json() for draft in self.drafts],
            "skipped": [skipped._asdict() for skipped in self.skipped],
        }


def learn(repository: Repository, sources: Sequence[Source]) -> Learned:
    found = [item for source in sources for item in source(repository)]
    drafts = [item for item in found if isinstance(item, Draft)]
    skipped = [item for item in found if isinstance(item, Skipped)]
    prepare_state(repository)
    in_store = access.read(repository, Known)
    inbox = Inbox(repository)
    inbox.withdraw(no_longer_written(repository, inbox.drafts()))
    added, refused = inbox.add(draft for draft in drafts if not in_store.holds(draft))
    # A full inbox or a secret is something to act on, so those are said first.
    return Learned(added, [*refused, *skipped])
