"""Accepting a lost memory: its file comes back as it was, with the changes made to it."""

from collections.abc import Mapping, Sequence

from engram_py.learn.draft import Draft
from engram_py.learn.lost import Copy, whereabouts
from engram_py.model.memory import Memory
from engram_py.store.copies import Copies
from engram_py.store.writer import Writer

_REFERENCES = ("supersedes", "depends_on", "conflicts_with", "keeps", "written_after")


class Restoring:
    """Gathers files under the writers' lock."""

    def __init__(self, writer: Writer, drafts: Sequence[Draft]) -> None:
        self._writer = writer
        self._copies = Copies(writer.repository)
        names = self._copies.names() if drafts else []
        self._lost = {copy.name: copy for copy in whereabouts(writer.repository, names).lost}
        self._new_ids: dict[int, int] = {}
        for draft in drafts:
            for copy in self._family(draft):
                if copy.memory.id in writer.taken_ids:
                    self._new_ids[copy.memory.id] = writer.issue_id_after(copy.memory.id)
                writer.taken_ids.add(copy.memory.id)
        self.files: dict[str, bytes] = {}
        self._replaced: list[str] = []

    def has(self, draft: Draft) -> bool:
        """False if the memory has turned up, or been forgotten, since it was drafted."""
        return bool(self._family(draft))

    def add(self, draft: Draft) -> Memory:
        """Raises if it may not be written."""
        own, *changes = self._family(draft)
        worded = draft.memory._replace(id=own.memory.id, file_path=own.memory.file_path)
        prepared = [self._prepared(own, worded), *(self._prepared(c, c.memory) for c in changes)]
        for copy, (memory, data) in zip((own, *changes), prepared, strict=True):
            self.files[memory.file_path] = data
            if memory.file_path != copy.memory.file_path:
                self._replaced.append(copy.name)
        return prepared[0][0]

    def finish(self) -> None:
        """Once the files are written, a copy under an old name would count as lost again."""
        for name in self._replaced:
            self._copies.drop(name)

    def _family(self, draft: Draft) -> list[Copy]:
        own = self._lost.get(draft.key.rpartition("@")[0])
        if not own:
            return []
        return [own, *(c for c in self._lost.values() if c.memory.target == own.memory.id)]

    def _prepared(self, copy: Copy, wanted: Memory) -> tuple[Memory, bytes]:
        memory = _renumbered(wanted, self._new_ids)
        prepared = self._writer.prepare(memory)
        if memory == copy.memory:
            return memory, copy.data
        return prepared


def _renumbered(memory: Memory, new_ids: Mapping[int, int]) -> Memory:
    if memory.id in new_ids or memory.private:
        memory = memory._replace(id=new_ids.get(memory.id, memory.id), file_path="")
    for name in _REFERENCES:
        cited = tuple(new_ids.get(id_, id_) for id_ in getattr(memory, name))
        memory = memory._replace(**{name: cited})  # type: ignore[arg-type]
    return memory._replace(target=new_ids.get(memory.target, memory.target))
