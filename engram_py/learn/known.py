"""Whether the store says already what a draft says."""

from engram_py.cache.index import Index
from engram_py.learn.draft import Draft


class Known:
    """Memories of every status count: what was retired is not to be proposed again."""

    def __init__(self, index: Index) -> None:
        names = index.names()
        self._source_ids = {source_id for *_, source_id in names}
        self._titles = {(kind, title.casefold()) for _, _, kind, title, _ in names}

    def holds(self, draft: Draft) -> bool:
        memory = draft.memory
        # A rewording may keep the title of what it supersedes.
        has_title = not memory.supersedes and (memory.kind, memory.title.casefold()) in self._titles
        return has_title or draft.source_id in self._source_ids
