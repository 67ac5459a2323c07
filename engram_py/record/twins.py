"""Telling apart files that share an id: which keeps it, and which a reference means."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from engram_py.git.arrivals import added_with, in_order_of_arrival
from engram_py.git.file_history import there_at, there_when_added, who_added
from engram_py.git.repository import Repository
from engram_py.git.state import default_refs
from engram_py.model.memory import Memory


class Twins:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    @cached_property
    def _arrivals(self) -> list[dict[str, int]]:
        """Each file's place in the remote default branch, then the local one, then HEAD."""
        defaults = default_refs(self._repository)
        refs = [*sorted(defaults, key=lambda ref: ref.startswith("refs/heads/")), "HEAD"]
        return [
            {path: place for place, path in enumerate(in_order_of_arrival(self._repository, ref))}
            for ref in refs
        ]

    def keeper(self, holders: Sequence[Memory]) -> Memory:
        """The one that others are likeliest to have cited already."""

        def seniority(memory: Memory) -> tuple[bool, list[int], str]:
            places = [order.get(memory.file_path, len(order)) for order in self._arrivals]
            return memory.private, places, memory.file_path

        return min(holders, key=seniority)

    def meant_by(self, referrer: Memory, holders: Sequence[Memory]) -> str | None:
        """The path of the one that it means; None if that cannot be told."""
        possible = [holder for holder in holders if _can_cite(referrer, holder)]
        return next(
            (paths[0] for paths in self._clues(referrer, possible) if len(paths) == 1), None
        )

    def _clues(self, referrer: Memory, holders: Sequence[Memory]) -> Iterator[list[str]]:
        """The holders that each clue points to, the surest clue first."""
        repository, paths = self._repository, [holder.file_path for holder in holders]
        yield paths
        if not paths:
            return
        if referrer.kind == "change":  # a change repeats its target's title
            about = referrer.title.partition(": ")[2]
            yield [m.file_path for m in holders if m.title == about]
        yield there_when_added(repository, referrer.file_path, paths)
        seen = there_at(repository, referrer.commit, paths)
        if len(seen) > 1:
            return  # its writer could see both
        # After a rebase both were there. It was written unaware of the other, beside its own.
        yield [m.file_path for m in holders if m.branch and m.branch == referrer.branch]
        yield [m.file_path for m in holders if m.author and m.author == referrer.author]
        beside = [path for path in added_with(repository, referrer.file_path) if path in paths]
        yield list({*seen, *beside})
        author = who_added(repository, referrer.file_path)
        yield [path for path in paths if author and who_added(repository, path) == author]
        if referrer.commit and not seen:
            # What it cites was not yet committed, so it is on the same side of the default branch.
            merged = self._arrivals[0]
            yield [path for path in paths if (path in merged) == (referrer.file_path in merged)]


def _can_cite(referrer: Memory, holder: Memory) -> bool:
    if holder.file_path == referrer.file_path or (holder.private and not referrer.private):
        return False
    if holder.id in referrer.written_after:
        return True
    if referrer.kind in ("change", "handoff") and holder.id in referrer.supersedes:
        return holder.kind == referrer.kind
    return holder.kind != "change"
