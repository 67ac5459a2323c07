"""Handoffs that nobody will pick up."""

from collections.abc import Iterator, Sequence

from engram_py.git.ended_branches import EndedBranches
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry


def dead_handoffs(repository: Repository, live: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    """Each with what became of its branch."""
    ending = EndedBranches(repository).ending
    for entry in live:
        is_open = entry.kind == "handoff" and entry.status == "active"
        if is_open and (how := ending(entry.memory.branch, entry.file_path)):
            yield entry, f"branch {entry.memory.branch} was {how}"
