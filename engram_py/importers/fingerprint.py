"""`source_hash`: how a later import tells that someone has edited what an earlier one wrote."""

import hashlib
import os
import re
from collections.abc import Mapping
from typing import Any

from engram_py.model.citation import parse_citation
from engram_py.model.errors import UnreadableFile
from engram_py.model.fields import KEPT_BY_IMPORT
from engram_py.model.memory import Memory
from engram_py.model.paths import fixed_part
from engram_py.record.patching import patched
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder
from engram_py.store.render import field_line, render

_DIGITS = 12
# Renumbering a file is no edit, and nor is adding what a later import carries over.
_UNHASHED = re.compile(
    rf"^(?:id|source_hash):.*\n|^(?:{'|'.join(KEPT_BY_IMPORT)}):.*\n(?:(?:[ \t]|- ).*\n)*",
    re.MULTILINE,
)
_PATHS = re.compile(r"^paths:.*\n(?:(?:[ \t]|- ).*\n)*", re.MULTILINE)


def with_fingerprint(memory: Memory) -> Memory:
    return memory._replace(source_hash=_fingerprint(render(memory._replace(paths=memory.places))))


def is_edited(memory: Memory, data: bytes) -> bool:
    """Judged by the file's text, which also shows keys and comments that a Memory drops."""
    text = decode(data)[0]
    # Paths that leave files out are carried over too.
    places = field_line("paths", memory.places) if memory.places else ""
    without_exclusions = _PATHS.sub(lambda _: places, text, count=1)
    return memory.source_hash not in (_fingerprint(text), _fingerprint(without_exclusions))


def has_followed(folder: Folder, memory: Memory, stated: Mapping[str, Any]) -> bool:
    """Whether its one edit is that the `stated` paths and evidence gave way to files that exist."""
    original = memory._replace(**stated)
    gained = _places(memory) - _places(original)
    if not gained or not all(os.path.lexists(folder.repository.path(place)) for place in gained):
        return False
    try:
        undone = patched(folder.read(memory.file_path), memory, original)
    except UnreadableFile:
        return False
    return undone is not None and not is_edited(original, undone)


def _places(memory: Memory) -> set[str]:
    cited = [citation.path for citation in map(parse_citation, memory.evidence) if citation]
    return set(map(fixed_part, (*memory.places, *cited)))


def _fingerprint(text: str) -> str:
    header, closing, body = text.partition("\n---\n")
    kept = _UNHASHED.sub("", header + closing) + body
    # Editors and commit hooks trim trailing space without anyone meaning a change.
    trimmed = "\n".join(line.rstrip() for line in kept.rstrip().split("\n"))
    return hashlib.sha256(trimmed.encode(errors="replace")).hexdigest()[:_DIGITS]
