"""Frontmatter as people and other tools write it.

python-frontmatter finds it and YAML reads it. The forgiving reader takes only a header that YAML
refuses, and a value that YAML would cut short.
"""

import re
from typing import Any, NamedTuple

from frontmatter.default_handlers import YAMLHandler

from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.store.forgiving import KEY_LINE, NULLS, forgiven_fields, plain_value
from engram_py.store.strict_yaml import Field, load_fields, repeated_key

# The library's own boundary would swallow the indentation of the body's first line.
_HANDLER = YAMLHandler(fm_boundary=re.compile(r"^(?:---|\.\.\.)[^\S\n]*$", re.MULTILINE))
# Pasted characters that YAML takes for a line break, or keeps as the start of a value.
_ODD_SPACE = re.compile(r"[\x85\u2028\u2029]|[:\[,][ \t]*+[^\S \t\n]")


class Header(NamedTuple):
    """Keys are lower-case. Values are strings, lists and dicts; absent ones are ''."""

    values: dict[str, Any]
    lines: dict[str, int]
    # For each unquoted value that holds ` #`, what is left when that starts a comment.
    before_hash: dict[str, str]


def split_frontmatter(text: str) -> tuple[Header | None, str]:
    """The header, if the text has one, and the body."""
    trimmed = text.lstrip()
    if not trimmed.startswith("---") or not _HANDLER.detect(trimmed):
        return None, text
    first_line = text.count("\n", 0, len(text) - len(trimmed)) + 1
    try:
        block, body = (part.removeprefix("\n") for part in _HANDLER.split(trimmed))
    except ValueError:
        message, hint = "the frontmatter is never closed", "Add a line of `---` after the fields."
        raise UnreadableFile("frontmatter", message, hint=hint, line=first_line) from None
    if len(block.encode(errors="replace")) > limits.FRONTMATTER_BYTES:
        message, hint = "the frontmatter is over the limit of 64 KB", "Move long text to the body."
        raise UnreadableFile("limit", message, hint=hint, line=first_line)
    return _read(block, first_line + 1), body


def yaml_values(text: str) -> dict[str, Any]:
    """The fields of a whole YAML file, read as forgivingly as frontmatter is."""
    document = text.strip().removeprefix("---")
    header, _ = split_frontmatter(f"---\n{document}\n---\n")
    return header.values if header else {}


def _read(block: str, first_line: int) -> Header:
    header = Header({}, {}, {})
    lines = dict(enumerate(block.split("\n"), first_line))
    for key, value, line in _yaml_fields(block, first_line) or forgiven_fields(block, first_line):
        name = key.lower().replace("-", "_").replace(" ", "_")
        if name in header.values:
            raise repeated_key(key, line)
        found = KEY_LINE.fullmatch(lines.get(line, "").strip())
        written = found[2].strip() if found and found[1] == key else ""
        value = _as_written(name, value, written)
        header.values[name], header.lines[name] = value, line
        if isinstance(value, str) and " #" in f" {value}" and written[:1] not in "\"'|>":
            header.before_hash[name] = f" {value}".partition(" #")[0].strip()
    return header


def _yaml_fields(block: str, first_line: int) -> list[Field] | None:
    """None if YAML refuses the header, or would take it apart in the wrong places."""
    if not block.isascii() and _ODD_SPACE.search(block):
        return None
    try:
        fields = load_fields(block, first_line)
    except UnreadableFile:
        return None
    # To YAML, the key of `title:Auth: drop JWT` is `title:Auth`.
    return None if any(":" in field.key for field in fields) else fields


def _as_written(name: str, value: Any, written: str) -> Any:
    """Gives back what YAML dropped from a value. `written` is the rest of its key's line."""
    if isinstance(value, str):
        if value in NULLS and plain_value(written) == "" and written:
            return ""
        whole = plain_value(written) if "#" in written else None
        is_cut = isinstance(whole, str) and whole.startswith(value) and " #" in f" {whole}"
        return whole if is_cut else value
    if name == "title" and written.startswith(("[", "{")) and not written.endswith(("[", ",")):
        return written  # such as `[WIP]`
    has_mapping = name == "triggers" and re.search(r"[\[,] *\{", written)
    if (
        written.startswith("[")
        and not has_mapping
        and any(isinstance(item, dict) for item in value)
    ):
        return plain_value(written) or value  # `[Note: slow]` is text, and no mapping
    return value
