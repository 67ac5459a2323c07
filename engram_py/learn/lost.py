"""Drafting the memories that this clone has lost, and restoring their files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.cache import access
from engram_py.cache.index import EVERYTHING
from engram_py.git.branches import deleted_by_commits, files_of_ref, refs_holding
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.git.worktrees import other_worktrees
from engram_py.learn.draft import Draft, Skipped
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import FIELDS
from engram_py.model.ids import DIGITS
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.model.status import assess
from engram_py.store.copies import Copies
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_memory
from engram_py.store.writer import Writer

SOURCE = "lost"


class Copy(NamedTuple):
    name: str
    memory: Memory
    data: bytes
    # It differs once the memory has been brought back, so a second loss is a new draft.
    written_at: int

    @property
    def draft(self) -> Draft:
        memory = self.memory._replace(id=0, file_path="")
        return Draft(SOURCE, f"{self.name}@{self.written_at}", f"lost #{self.memory.id}", memory)


class Whereabouts(NamedTuple):
    # For a memory that is held somewhere, the files that would change if it left that place.
    held: dict[str, list[str]]
    lost: list[Copy]

    @property
    def drafts(self) -> list[Draft]:
        """Return a draft for each lost memory. Its change files come back with it, and get none."""
        ids = {copy.memory.id for copy in self.lost}
        return [copy.draft for copy in reversed(self.lost) if copy.memory.target not in ids]


def drafts(repository: Repository) -> Iterator[Draft]:
    yield from whereabouts(repository, Copies(repository).names()).drafts


def frozen_among(repository: Repository, waiting: Sequence[Draft]) -> list[Draft]:
    """The drafts that would bring back a frozen memory, or the change that froze one."""
    candidates = [draft for draft in waiting if draft.source == SOURCE]
    if not candidates:
        return []
    lost = whereabouts(repository, Copies(repository).names()).lost
    # A freeze may be a file of its own, which was lost with its memory or was kept.
    kept = access.read(repository, lambda index: index.entries(EVERYTHING))
    memories = [*(entry.memory for entry in kept), *(copy.memory for copy in lost)]
    standings = assess(memories).standings
    frozen = {copy.draft.id for copy in lost if standings[copy.memory.file_path].status == "frozen"}
    return [draft for draft in candidates if draft.id in frozen or _is_a_freeze(draft.memory)]


def _is_a_freeze(memory: Memory) -> bool:
    return memory.kind == "change" and memory.status == "frozen"


def whereabouts(repository: Repository, names: list[str]) -> Whereabouts:
    """Find where each memory is now, and drop the copies of any that a commit deleted."""
    if not names:
        return Whereabouts({}, [])
    copies, held = Copies(repository), {}
    for worktree in (repository, *other_worktrees(repository)):
        for name, path in _in_worktree(worktree, copies, names):
            held[name] = [path]
        names = [name for name in names if name not in held]
    if names and repository.is_git:
        for name, ref in refs_holding(repository, names).items():
            held[name] = files_of_ref(repository, ref)
        names = [name for name in names if name not in held]
    if names and repository.is_git:
        for name in deleted_by_commits(repository).intersection(names):
            copies.drop(name)
    return Whereabouts(held, [copy for name in names if (copy := read_copy(copies, name))])


def read_copy(copies: Copies, name: str) -> Copy | None:
    """None if it is gone or damaged."""
    with (
        logged(copies.repository, f"reading the copy of {name}", OSError, UnreadableFile),
        open(copies.path(name), "rb") as file,
    ):
        data = file.read()
        memory, _ = parse_memory(f"{MEMORIES_DIR}/{name}", data)
        return Copy(name, memory, data, os.fstat(file.fileno()).st_mtime_ns)
    return None


def _in_worktree(
    worktree: Repository, copies: Copies, names: list[str]
) -> Iterator[tuple[str, str]]:
    """Each name with the file that holds it, which may have been renamed or made private."""
    folder = Folder(worktree)
    paths = set(folder.paths())
    by_id = {path.rpartition("/")[2][:DIGITS]: path for path in paths}
    for name in names:
        if (path := f"{MEMORIES_DIR}/{name}") in paths:
            yield name, worktree.path(path)
        elif (other := by_id.get(name[:DIGITS])) and (copy := read_copy(copies, name)):
            with suppress(OSError, UnreadableFile):
                if _is_same(copy.memory, parse_memory(other, folder.read(other))[0]):
                    yield name, worktree.path(other)


def _is_same(ours: Memory, theirs: Memory) -> bool:
    """Compare by title or body, since another clone may have given the id to another memory."""
    return ours.title == theirs.title or bool(ours.body and ours.body == theirs.body)


class Restored(NamedTuple):
    memories: dict[Draft, Memory]
    changes: list[Memory]
    # These have turned up, or been forgotten, since they were drafted.
    found: list[Draft]
    refused: list[Skipped]


def restore(writer: Writer, drafts: Sequence[Draft]) -> Restored:
    copies = Copies(writer.repository)
    lost = whereabouts(writer.repository, copies.names()).lost
    families = {draft: _family(draft, lost) for draft in drafts}
    ids = {copy.memory.id for family in families.values() for copy in family}
    taken = sorted(ids & writer.taken_ids)
    writer.taken_ids |= ids
    new_ids = {old: writer.issue_id_after(old) for old in taken}
    restored = Restored({}, [], [], [])
    files: dict[str, bytes | None] = {}
    for draft, family in families.items():
        if not family:
            restored.found.append(draft)
            continue
        try:
            prepared = [_prepared(writer, copy, new_ids) for copy in family]
        except EngramError as error:
            restored.refused.append(Skipped.because_of(error, draft.id))
            continue
        restored.memories[draft], *changes = (memory for memory, _ in prepared)
        restored.changes.extend(changes)
        files |= {memory.file_path: data for memory, data in prepared}
    writer.put_all(files)
    # A copy under an old name would count as lost again.
    for copy in (copy for draft in restored.memories for copy in families[draft]):
        if copy.memory.file_path not in files:
            copies.drop(copy.name)
    return restored


def _family(draft: Draft, lost: Sequence[Copy]) -> list[Copy]:
    """Return the lost memory's copy, with the draft's edits, then the copies of its changes."""
    own = next((copy for copy in lost if copy.draft.id == draft.id), None)
    if not own:
        return []
    if draft.fields() != own.draft.fields():
        worded = draft.memory._replace(id=own.memory.id, file_path=own.memory.file_path)
        own = own._replace(memory=worded, data=b"")
    return [own, *(copy for copy in lost if copy.memory.target == own.memory.id)]


def _prepared(writer: Writer, copy: Copy, new_ids: Mapping[int, int]) -> tuple[Memory, bytes]:
    memory = _renumbered(copy.memory, new_ids)
    prepared = writer.prepare(memory)
    # Its own bytes hold what a rewrite would lose, such as comments.
    return (memory, copy.data) if copy.data and memory == copy.memory else prepared


def _renumbered(memory: Memory, new_ids: Mapping[int, int]) -> Memory:
    changed: dict[str, Any] = {}
    for name, field in FIELDS.items():
        value = getattr(memory, name)
        if field.shape == "id":
            changed[name] = new_ids.get(value, value)
        elif field.shape == "ids":
            changed[name] = tuple(new_ids.get(cited, cited) for cited in value)
    if memory.id in new_ids or memory.private:
        changed["file_path"] = ""
    return memory._replace(**changed)
