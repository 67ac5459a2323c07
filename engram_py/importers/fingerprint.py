"""`source_hash`: how a later import tells that someone has edited what an earlier one wrote."""

import hashlib
import re

from engram_py.model.fields import KEPT_BY_IMPORT
from engram_py.model.memory import Memory
from engram_py.store.decoding import decode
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


def _fingerprint(text: str) -> str:
    header, closing, body = text.partition("\n---\n")
    kept = _UNHASHED.sub("", header + closing) + body
    # Editors and commit hooks trim trailing space without anyone meaning a change.
    trimmed = "\n".join(line.rstrip() for line in kept.rstrip().split("\n"))
    return hashlib.sha256(trimmed.encode(errors="replace")).hexdigest()[:_DIGITS]
