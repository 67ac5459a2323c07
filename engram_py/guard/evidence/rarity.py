"""How telling a word is. One that fills the store or the repository tells nothing."""

import math
import os
from contextlib import suppress
from functools import cached_property

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.vocabulary import is_everyday, stem
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.gather import in_store, present_text
from engram_py.model.errors import UnreadableFile
from engram_py.store.folder import read_regular_file

_EVERYDAY = 0.25
# In a small store every word is rare by count, so rarity is judged as if it held this many.
_SMALLEST_STORE = 40
# A word fills a collection from this share of it, but a few holders are never too many.
_FULL, _FEW = 1 / 3, 3
_SAMPLED_FILES, _SAMPLED_BYTES = 100, 20_000


class Rarity:
    """From 1 for words that one memory holds, to 0 for those that fill the store."""

    # Whether the repository is known to hold other code like the edit's.
    amid_code = False

    def __init__(self, index: Index) -> None:
        self._index = index
        self.store_size = index.size()
        self._holders: dict[str, int] = {}

    def __call__(self, *words: str) -> float:
        if all(map(is_everyday, words)):
            return _EVERYDAY * self.room(*words)
        total = max(self.store_size, _SMALLEST_STORE)
        by_count = math.log(1 + total / max(1, self._held(words))) / math.log(1 + total)
        return by_count * self.room(*words)

    def room(self, *words: str) -> float:
        """1 for words that are far from filling anything, and 0 for those that do."""
        return _room(self._held(words), self.store_size)

    def _held(self, words: tuple[str, ...]) -> int:
        phrase = " ".join(words)
        if phrase not in self._holders:
            self._holders[phrase] = self._index.holders(phrase)
        return self._holders[phrase]


class RarityInRepository(Rarity):
    """Also plays down what the repository's files say already. It reads a sample of them."""

    def __init__(self, index: Index, files: "Sample", intent: Intent) -> None:
        super().__init__(index)
        self._texts = files.like(intent.edit.path if intent.edit else "")
        self._before = files.before(intent.edit) if intent.edit else ""
        self._is_edit = intent.edit is not None
        self.amid_code = self._is_edit and (len(self._texts) > _FEW or bool(self._before.strip()))
        self._files: dict[str, int] = {}

    def __call__(self, *words: str) -> float:
        rarity = super().__call__(*words)
        if not self._is_edit:
            return rarity
        # Code repeats itself: in an edit, only what is new to the project says much.
        uses = self._files_with(words) + 2 * (self._needle(words) in self._before)
        return rarity / (1 + uses)

    def room(self, *words: str) -> float:
        return min(super().room(*words), _room(self._files_with(words), len(self._texts)))

    def _needle(self, words: tuple[str, ...]) -> str:
        return "".join(words[:-1]) + stem(words[-1]).removesuffix("y") if words else ""

    def _files_with(self, words: tuple[str, ...]) -> int:
        needle = self._needle(words)
        if needle not in self._files:
            self._files[needle] = sum(needle in text for text in self._texts)
        return self._files[needle]


class Sample:
    """Tracked files, evenly spread, so that the same tree gives the same answer."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._by_suffix: dict[str, dict[str, str]] = {}

    def like(self, path: str) -> list[str]:
        suffix = os.path.splitext(path)[1]
        if suffix not in self._by_suffix:
            alike = [name for name in self._tracked if name.endswith(suffix)]
            chosen = alike[:: 1 + len(alike) // _SAMPLED_FILES]
            self._by_suffix[suffix] = {name: self._read(name) for name in chosen}
        return [text for name, text in self._by_suffix[suffix].items() if text and name != path]

    def before(self, edit: Edit) -> str:
        """What the edited file says without the edit, which may have been made already."""
        added = set(map(str.strip, (edit.added or "").split("\n")))
        lines = (edit.before or present_text(self._repository, edit.path)).split("\n")
        return _flat("\n".join(line for line in lines if line.strip() not in added))

    @cached_property
    def _tracked(self) -> list[str]:
        from engram_py.git.files import tracked_files

        return [name for name in tracked_files(self._repository) if not in_store(name)]

    def _read(self, name: str) -> str:
        with suppress(OSError, ValueError, UnreadableFile):
            held = read_regular_file(self._repository.path(name), _SAMPLED_BYTES)
            return _flat(held.decode(errors="ignore"))
        return ""


def _flat(text: str) -> str:
    return text.lower().replace("_", "").replace(".", "")


def _room(holders: int, total: int) -> float:
    return 1.0 if holders <= _FEW else max(0.0, 1 - (holders / total / _FULL) ** 2)
