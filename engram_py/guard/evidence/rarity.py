"""Word rarity. A word that is common in the store or the repository is no evidence."""

import math
from contextlib import suppress
from functools import cached_property

from engram_py.actions.gather import in_store
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.model.errors import UnreadableFile
from engram_py.store.folder import read_regular_file
from engram_py.text.words import is_everyday, stem

_EVERYDAY = 0.25
# In a small store every word is rare by count, so rarity is judged as if it held this many.
_SMALLEST_STORE = 40
# A word is too common once _FULL of the texts contain it, unless they are at most _FEW.
_FULL, _FEW = 1 / 3, 3
_SAMPLED_FILES, _SAMPLED_BYTES = 100, 20_000


class Rarity:
    """Scores a phrase from 1, if one memory contains it, to 0, if it is common in the store."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.store_size = index.size()
        self._holders: dict[str, int] = {}

    def __call__(self, *words: str) -> float:
        if all(map(is_everyday, words)):
            return _EVERYDAY * self.specificity(*words)
        total = max(self.store_size, _SMALLEST_STORE)
        by_count = math.log(1 + total / max(1, self._held(words))) / math.log(1 + total)
        return by_count * self.specificity(*words)

    def specificity(self, *words: str) -> float:
        """Return 1 for a rare phrase, falling to 0 once a third of all memories contain it."""
        return _specificity(self._held(words), self.store_size)

    def _held(self, words: tuple[str, ...]) -> int:
        phrase = " ".join(words)
        if phrase not in self._holders:
            self._holders[phrase] = self._index.holders(phrase)
        return self._holders[phrase]


class RarityInRepository(Rarity):
    """Also discounts words that are common in a sample of the repository's files."""

    def __init__(self, index: Index, repository: Repository) -> None:
        super().__init__(index)
        self._repository = repository

    def specificity(self, *words: str) -> float:
        needle = "".join(words[:-1]) + stem(words[-1]).removesuffix("y") if words else ""
        holders = sum(needle in text for text in self._texts)
        return min(super().specificity(*words), _specificity(holders, len(self._texts)))

    @cached_property
    def _texts(self) -> list[str]:
        """Tracked files, evenly spread, so that the same tree gives the same answer."""
        from engram_py.git.files import tracked_files

        names = [name for name in tracked_files(self._repository) if not in_store(name)]
        return list(filter(None, map(self._read, names[:: 1 + len(names) // _SAMPLED_FILES])))

    def _read(self, name: str) -> str:
        with suppress(OSError, ValueError, UnreadableFile):
            held = read_regular_file(self._repository.path(name), _SAMPLED_BYTES)
            return held.decode(errors="ignore").lower().replace("_", "").replace(".", "")
        return ""


def _specificity(holders: int, total: int) -> float:
    return 1.0 if holders <= _FEW else max(0.0, 1 - (holders / total / _FULL) ** 2)
