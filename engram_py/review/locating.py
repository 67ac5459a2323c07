"""Pointing a finding at the line that it is about."""

from contextlib import suppress

from engram_py.cache.index import Source
from engram_py.model.errors import UnreadableFile
from engram_py.model.finding import Finding
from engram_py.model.memory import Memory
from engram_py.model.remedy import Remedy
from engram_py.store.decoding import decode
from engram_py.store.header import split_frontmatter


def field_line(source: Source, file_path: str, *fields: str) -> int:
    """The line of the first of these fields that the file fills in."""
    with suppress(UnreadableFile, FileNotFoundError):
        if header := split_frontmatter(decode(source.read(file_path))[0])[0]:
            return next((header.lines[name] for name in fields if header.values.get(name)), 1)
    return 1


class Locator:
    def __init__(self, source: Source, memory: Memory) -> None:
        self._source = source
        self._memory = memory

    def has_field(self, field: str) -> bool:
        return field_line(self._source, self._memory.file_path, field) > 1

    def finding(
        self, field: str, code: str, severity: str, message: str, hint: str, *remedies: Remedy
    ) -> Finding:
        path = self._memory.file_path
        line = field_line(self._source, path, field)
        return Finding(code, severity, message, hint, path, line, (self._memory.id,), remedies)
