"""Accepting a lost memory: its file comes back as it was, with the changes made to it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.lost import Copy, whereabouts
from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS
from engram_py.model.memory import Memory
from engram_py.store.copies import Copies
from engram_py.store.writer import Writer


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
    """Its own copy, in the draft's words, and then those of its changes."""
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
