"""Changing some fields of a memory's file, and leaving its other bytes alone."""

import re
from difflib import SequenceMatcher

from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS, coerce
from engram_py.model.memory import Memory
from engram_py.model.triggers import needs_format_2
from engram_py.store.decoding import decode, encoding_of
from engram_py.store.header import split_frontmatter
from engram_py.store.parse import parse_file
from engram_py.store.render import FORMAT_2_LINE, field_line

_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")


def patched(data: bytes, before: Memory, after: Memory) -> bytes | None:
    """Return the file with `after`'s fields, or None if its layout needs an editor."""
    text = decode(data)[0]
    for name in FIELDS:
        if (value := getattr(after, name)) == getattr(before, name):
            continue
        in_place = _with_items_swapped(text, name, getattr(before, name), value)
        read_back = parse_file(before.file_path, in_place.encode())[0]
        if read_back and getattr(read_back, name) == value:
            text = in_place
        else:
            text = with_field(text, name, field_line(name, value) if value else "")
    text = with_format(text)
    for result in (_saved_like(data, text), text.encode()):
        if parse_file(before.file_path, result)[0] == after:
            return result
    return None


def _with_items_swapped(text: str, name: str, old: object, new: object) -> str:
    """Replace a list's items in place, keeping its layout, quotes and comments."""
    header = split_frontmatter(text)[0]
    if not (header and name in header.lines and isinstance(old, tuple) and isinstance(new, tuple)):
        return text
    lines_before = text.split("\n")[: header.lines[name] - 1]
    position = text.index(":", sum(len(line) + 1 for line in lines_before))
    for was, now in zip(map(str, old), map(str, new), strict=False):
        if (position := text.find(was, position)) < 0:
            break
        text = text[:position] + now + text[position + len(was) :]
        position += len(now)
    return text


def _saved_like(data: bytes, text: str) -> bytes:
    """`text` in the encoding of `data`, with its byte order mark and its line ends."""
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff\xfe") else "-be"
    original = data.decode(encoding)
    mark = "\ufeff" if original.startswith("\ufeff") else ""
    lines = _LINE.findall(original.removeprefix(mark))
    ending = "\r\n" if lines[0].endswith("\r\n") else "\n"
    old, new = _LINE.findall(decode(data)[0]), _LINE.findall(text)
    kept = []
    for how, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if how == "equal":
            kept += lines[start:end]
        else:
            kept += [line.replace("\n", ending) for line in new[new_start:new_end]]
    return (mark + "".join(kept)).encode(encoding, "replace")


def with_field(text: str, name: str, line: str) -> str:
    """`line` replaces the field and its continuation lines, or is added. Empty removes it."""
    header, body = split_frontmatter(text)
    if not header:
        return f"---\n{line}---\n\n{text}"
    *lines, closing = text[: len(text) - len(body)].removesuffix("\n").split("\n")
    start = end = header.lines.get(name, len(lines) + 1) - 1
    while end < len(lines) and (end == start or lines[end][:1] in (" ", "\t", "-")):
        end += 1
    lines[start:end] = [line.removesuffix("\n")] if line else []
    return "\n".join([*lines, closing, body])


def with_format(text: str) -> str:
    """Return the file's text with the format that its triggers need."""
    header = split_frontmatter(text)[0]
    if not header:
        return text
    try:
        triggers = coerce("triggers", header.values.get("triggers") or ())
    except EngramError:
        return text
    is_needed, is_stated = any(map(needs_format_2, triggers)), header.values.get("format") == "2"
    if is_needed == is_stated:
        return text
    return with_field(text, "format", FORMAT_2_LINE if is_needed else "")
