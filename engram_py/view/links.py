"""Which memory a link in a body means."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import unquote

from engram_py.model.entry import Entry

# Published records are linked to as `name.html`, `name` or `name/` as often as by their files.
_ENDING = re.compile(r"(/(readme|index))?(\.(md|markdown|mdx|rst|adoc|html|erb))*$", re.IGNORECASE)


class Links:
    def __init__(self, entries_by_key: Mapping[str, Entry]) -> None:
        self._keys = set(entries_by_key)
        self._by_path: dict[str, list[str]] = defaultdict(list)
        for key, entry in entries_by_key.items():
            for path in _paths_of(entry):
                self._by_path[_comparable(path)].append(key)

    def key_for(self, origin: Entry, address: str) -> str | None:
        """A relative address starts from the imported original, or from the memory's own file."""
        path, _, fragment = address.partition("#")
        if not path:
            return fragment if fragment in self._keys else None
        path = unquote(path.partition("?")[0])
        for own_path in _paths_of(origin):
            target = posixpath.join(posixpath.dirname(own_path), path).removeprefix("/")
            keys = self._by_path.get(_comparable(target), [])
            # A log that became many memories is none of them.
            if len(keys) == 1:
                return keys[0]
        return None


def _paths_of(entry: Entry) -> list[str]:
    return [path for path in (entry.memory.source, entry.file_path) if path]


def _comparable(path: str) -> str:
    return _ENDING.sub("", posixpath.normpath(path), count=1)
