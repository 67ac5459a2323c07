"""Gathering the records of another memory system's store into one batch."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from engram_py.git.repository import Repository
from engram_py.importers.draft import Batch, Draft, Link, LinkField, Origin, Skipped, origin_of
from engram_py.importers.sources import EXTERNAL, linked_part, read_text, source_name
from engram_py.importers.values import items, line
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import tidy_body
from engram_py.model.memory import Memory

Progress = Callable[[int, int], None] | None


class Collector:
    """Gathers one store's records, which name each other by their own ids."""

    def __init__(
        self, repository: Repository, asked_for: str, existing: Sequence[Memory], progress: Progress
    ) -> None:
        self.asked_for = asked_for
        self._existing = existing
        self._repository = repository
        self._progress = progress
        self.drafts: list[Draft] = []
        self._skipped: list[Skipped] = []
        self._links: list[tuple[str, LinkField, str]] = []
        self.links: list[Link] = []
        self._removed: list[Origin] = []

    def source(self, path: str) -> str:
        return source_name(self._repository, path)

    def in_repository(self, path: str) -> str | None:
        """A path that a record gives, from the root; None if it leads elsewhere."""
        return self._repository.relative(path) if path and not path.startswith("~") else None

    def read_each(self, paths: Iterable[str], read: Callable[[str, str], None]) -> None:
        """`read` gets each path and its text. A file that it refuses is skipped."""
        listed = sorted(paths)
        for done, path in enumerate(listed, 1):
            try:
                if linked_part(self._repository, path):
                    raise UnreadableFile("not-a-file", "a symlink", hint="Import the real file.")
                read(path, read_text(path)[0])
            except EngramError as error:
                self.skip(path, error.message, error.hint)
            if self._progress:
                self._progress(done, len(listed))

    def skip(self, path: str, reason: str, hint: str = "") -> None:
        self._skipped.append(Skipped(self.source(path), reason, hint))

    def add(
        self, path: str, old_id: str, memory: Memory, stated: date | None, notes: Iterable[str] = ()
    ) -> Origin:
        memory = memory._replace(
            title=line(memory.title) or old_id,
            body=tidy_body(memory.body),
            source=self.source(path),
            source_id=line(old_id),
        )
        if memory.source.startswith(EXTERNAL) and not memory.private:
            memory = _without_home(memory)
        self.drafts.append(Draft(memory, stated, tuple(notes)))
        return origin_of(memory)

    def follow(
        self, sources: set[str], may_have_moved: Callable[[Memory], bool] | None = None
    ) -> None:
        """Finds what became of earlier imports that are no longer where they were.

        `sources` are files of many records that were read whole. A record that `may_have_moved`
        is known by its id in any file; any other, by its text in the same file.
        """
        self.drafts = [draft._replace(date_may_change=True) for draft in self.drafts]
        offered = {draft.origin for draft in self.drafts}
        imported = {origin_of(memory) for memory in self._existing}
        arrived: dict[object, int] = {}
        for number, draft in enumerate(self.drafts):
            if draft.origin not in imported:
                arrived[draft.memory.source_id] = number
                arrived[draft.memory.source, draft.memory.body or draft.memory.title] = number
        # A line that could not be read may be the very record that seems to have gone.
        whole = sources - {skipped.source for skipped in self._skipped if skipped.hint}
        # Outside the repository, another project's file may go by the same name.
        familiar = {origin.source for origin in offered & imported}
        whole = {name for name in whole if name in familiar or not name.startswith(EXTERNAL)}
        for memory in self._existing:
            if origin_of(memory) in offered:
                continue
            if may_have_moved and may_have_moved(memory):
                found = arrived.get(memory.source_id)
            else:
                found = arrived.get((memory.source, memory.body or memory.title))
            if found is not None and not self.drafts[found].formerly:
                self.drafts[found] = self.drafts[found]._replace(formerly=origin_of(memory))
            elif memory.source in whole:
                self._removed.append(origin_of(memory))

    def link(self, holders: object, field: LinkField, others: object) -> None:
        """Record links from `holders` to `others`. Each is an id, a list of ids, or nothing."""
        self._links += [(h, field, other) for h in items(holders) for other in items(others)]

    def chain_handoffs(self) -> None:
        """Each branch's session supersedes the one before, as a handoff here does."""
        latest: dict[str, int] = {}
        handoffs = [n for n, draft in enumerate(self.drafts) if draft.memory.kind == "handoff"]
        for number in sorted(handoffs, key=lambda n: (str(self.drafts[n].stated), n)):
            memory = self.drafts[number].memory
            if not memory.next and memory.branch in latest:
                # A session that left nothing to do must not hide the last one that did.
                over = memory._replace(status=memory.status or "resolved")
                self.drafts[number] = self.drafts[number]._replace(memory=over)
                continue
            if memory.branch in latest:
                earlier = self.drafts[latest[memory.branch]]
                self.link(memory.source_id, "supersedes", earlier.memory.source_id)
                if earlier.memory.private and not memory.private:  # which no shared file may cite
                    ended = earlier.memory._replace(status="superseded")
                    self.drafts[latest[memory.branch]] = earlier._replace(memory=ended)
            latest[memory.branch] = number

    def batch(self) -> Batch:
        origins = {draft.memory.source_id: draft.origin for draft in self.drafts}
        links = [
            Link(origins[holder], field, origins[other])
            for holder, field, other in self._links
            if holder in origins and other in origins
        ]
        return Batch(self.drafts, links + self.links, self._skipped, self._removed)


def _without_home(memory: Memory) -> Memory:
    """Replace the home folder with `~`: a store outside the repository was never published."""
    folder = os.path.expanduser("~")
    if folder == os.sep:
        return memory
    home = re.compile(rf"(?<!\w){re.escape(folder)}(?![\w-])")
    return memory._replace(
        title=home.sub("~", memory.title),
        body=home.sub("~", memory.body),
        instead=home.sub("~", memory.instead),
        next=home.sub("~", memory.next),
    )
