"""The edits that commits make, a file at a time, so that memory does not grow with the change.

Both versions of a file are read, and no patch: attributes and encodings then hide nothing.
"""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from engram_py.actions.action import Edit
from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.recall.resume.written import without_quoted_memories
from engram_py.store.decoding import encoding_of

WHOLE_BYTES = 2 * 1024 * 1024
_PIECE_BYTES = 256 * 1024
_HEAD_BYTES = 8000
# A line longer than a piece is cut, and this much of it is read on both sides of the cut.
_OVERLAP = 2000


def edits_of(objects: Objects, files: Iterable[FileChange]) -> Iterator[Edit]:
    """One edit for each file, but several partial ones for a file too large to hold."""
    for file in files:
        old, new = pieces(objects, file.old_blob), pieces(objects, file.new_blob)
        about = Edit(file.path, deletes=file.deleted, old_path=file.old_path)
        if is_small(objects, file):
            before, after = (without_quoted_memories(file.path, "".join(s)) for s in (old, new))
            edit = Edit.between(file.path, before, after)._replace(old_path=file.old_path)
            yield edit._replace(after=None, deletes=True) if file.deleted else edit
            continue
        yield about
        yield from (about._replace(before=text, first_line=0) for text in old)
        line = 0
        for text in new:
            yield about._replace(after=text, first_line=line)
            line += text.count("\n")


def is_small(objects: Objects, file: FileChange) -> bool:
    return all(objects.size(blob) <= WHOLE_BYTES for blob in (file.old_blob, file.new_blob) if blob)


def pieces(objects: Objects, blob: str) -> Iterator[str]:
    """A small file's text whole, a large one's in runs of lines, and nothing of a binary."""
    if not blob:
        return
    is_whole = objects.size(blob) <= WHOLE_BYTES
    chunks = objects.chunks(blob, WHOLE_BYTES if is_whole else _PIECE_BYTES)
    first = next(chunks, b"")
    encoding = _text_encoding(first)
    if not encoding:
        return
    if is_whole:
        yield first.decode(encoding, "replace")
        return
    rest = ""
    for text in codecs.iterdecode(chain([first], chunks), encoding, "replace"):
        lines, ending, rest = (rest + text).rpartition("\n")
        if ending:
            yield lines + ending
        elif len(rest) > _PIECE_BYTES:
            yield rest
            rest = rest[-_OVERLAP:]
    yield rest


def _text_encoding(start: bytes) -> str | None:
    """Return the encoding; None for a binary. A stray byte changes neither answer."""
    encoding = encoding_of(start)
    if encoding == "cp1252" and not start.decode(errors="ignore").isascii():
        encoding = "utf-8"
    head = start[:_HEAD_BYTES].decode(encoding, "replace")
    odd = head.count("\0") + head.count("\ufffd")
    is_binary = 0 in start[:_HEAD_BYTES] and odd > max(3, len(head) // 100)
    return None if is_binary else encoding
