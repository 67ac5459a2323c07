"""Where drafts wait. It is local to the clone, and no query reads it.

Each draft is a file of its own, so that hooks which run side by side need no lock.
"""

import json
import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft, Skipped
from engram_py.model.errors import EngramError
from engram_py.model.fields import draft_from
from engram_py.store.atomic import write_atomically
from engram_py.store.config import load_config
from engram_py.store.secrets import find_secrets
from engram_py.text.lines import clip

MOST_PER_SOURCE = 300
_SHORTEST_NAME = 4
_DAMAGE = (FileNotFoundError, ValueError, KeyError, TypeError, EngramError)


class Inbox:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._folder = repository.clone_state("inbox")
        self._settled_log = repository.clone_state("settled-drafts")

    def drafts(self) -> list[Draft]:
        """Return the waiting drafts, oldest first."""
        numbered = []
        with suppress(FileNotFoundError):
            for name in os.listdir(self._folder):
                # Another process may have settled it, and a damaged one is drafted again.
                with logged(self._repository, f"reading the draft {name}", *_DAMAGE):
                    numbered.append(self._read(name))
        return [draft for _, draft in sorted(numbered, key=lambda pair: pair[0])]

    def named(self, names: Sequence[str]) -> list[Draft]:
        """Return the drafts with these ids or id prefixes."""
        waiting, found = self.drafts(), []
        for name in names:
            start = name.lower().removeprefix("#")
            matches = [draft for draft in waiting if draft.id.startswith(start)]
            if len(matches) != 1 or len(start) < _SHORTEST_NAME:
                problem = "is too short to name a draft" if matches else "is not in the inbox"
                hint = "`engram inbox` lists the drafts with their ids."
                raise EngramError(f"{clip(name, 40)!r} {problem}", hint=hint)
            found += matches
        return list(dict.fromkeys(found))

    def seen(self) -> set[str]:
        """The ids of drafts that are waiting, or were settled; and of sources that were read."""
        ids = {draft.id for draft in self.drafts()}
        with suppress(FileNotFoundError), open(self._settled_log, encoding="latin-1") as log:
            ids.update(log.read().split())
        return ids

    def add(self, drafts: Iterable[Draft]) -> tuple[list[Draft], list[Skipped]]:
        """Add unseen drafts. Returns the added ones, and the new ones that had to be skipped."""
        allowed = load_config(self._repository).secrets_allow
        seen, waiting = self.seen(), Counter(draft.source for draft in self.drafts())
        added: list[Draft] = []
        skipped, now = [], time.time_ns()
        for draft in drafts:
            if draft.id in seen:
                continue
            seen.add(draft.id)
            if find_secrets(_all_text(draft), allowed):
                skipped.append(Skipped(draft.origin, "it holds what looks like a secret"))
            elif waiting[draft.source] >= MOST_PER_SOURCE:
                reason = "the inbox is full; accept or dismiss some drafts, then learn again"
                skipped.append(Skipped(draft.origin, reason))
            else:
                waiting[draft.source] += 1
                self._write(draft, now + len(added))
                added.append(draft)
        return added, skipped

    def put(self, draft: Draft) -> None:
        """Save a draft. If it replaces one, it keeps that one's place in the order."""
        place = time.time_ns()
        with suppress(*_DAMAGE):
            place, _ = self._read(f"{draft.id}.json")
        self._write(draft, place)

    def settle(self, drafts: Sequence[Draft]) -> None:
        """Remove the drafts, and mark them as seen so that they are not drafted again."""
        self.note_seen([draft.id for draft in drafts])
        for draft in drafts:
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(self._folder, f"{draft.id}.json"))

    def note_seen(self, ids: Sequence[str]) -> None:
        if ids:
            with open(self._settled_log, "a", encoding="ascii") as log:
                log.write("".join(f"\n{id_}" for id_ in ids))

    def _read(self, name: str) -> tuple[int, Draft]:
        with open(os.path.join(self._folder, name), "rb") as file:
            kept = json.load(file)
        draft = Draft(kept["source"], kept["key"], kept["origin"], draft_from(kept["fields"]))
        draft = draft._replace(day=kept.get("day", ""), matches=tuple(kept.get("matches", ())))
        if draft.source == "work":  # a hook copied its text, which nobody chose to share
            draft = draft._replace(memory=draft.memory._replace(private=True))
        return int(kept["place"]), draft

    def _write(self, draft: Draft, place: int) -> None:
        kept = {"source": draft.source, "key": draft.key, "origin": draft.origin, "place": place}
        write_atomically(
            os.path.join(self._folder, f"{draft.id}.json"),
            json.dumps(
                kept | {"fields": draft.fields(), "day": draft.day, "matches": draft.matches}
            ).encode(),
            scratch=self._repository.clone_state(),
        )


def _all_text(draft: Draft) -> str:
    values = (draft.key, draft.origin, *draft.fields().values())
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return "\n".join(map(str, items))
