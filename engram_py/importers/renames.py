"""Recognising an original that was renamed or moved since it was imported."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping

from engram_py.git.repository import Repository
from engram_py.importers.draft import Draft, Origin
from engram_py.importers.sources import EXTERNAL
from engram_py.model.ids import date_of, imported_id
from engram_py.model.memory import Memory


def former_origins(
    repository: Repository, drafts: Iterable[Draft], imported: Mapping[Origin, Memory]
) -> dict[Origin, Origin]:
    """For each new record that can only be one whose original has gone, that one's origin."""
    orphans = defaultdict(list)
    for origin, memory in imported.items():
        is_outside = origin.source.startswith(EXTERNAL)
        if not is_outside and not os.path.lexists(repository.path(origin.source)):
            for mark in _marks(memory):
                orphans[mark].append(origin)
    claims = defaultdict(list)
    for draft in (draft for draft in drafts if draft.origin not in imported):
        dated = draft.memory._replace(id=imported_id(draft.stated, *draft.origin))
        matches = {origin for mark in _marks(dated) for origin in orphans.get(mark, ())}
        if len(matches) == 1:
            claims[matches.pop()].append(draft.origin)
    return {new[0]: old for old, new in claims.items() if len(new) == 1}


def _marks(memory: Memory) -> list[tuple[object, ...]]:
    """What stays when a record is moved, renumbered or retitled. A number alone may be reused."""
    return [
        # Many folders begin with a record of the same number and title, but not of the same day.
        ("moved", memory.source_id, memory.title, date_of(memory.id)),
        ("renumbered", memory.title, memory.body),
        *([("retitled", memory.source_id, memory.body)] if memory.body else []),
    ]
