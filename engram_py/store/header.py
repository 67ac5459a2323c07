"""Frontmatter as people and other tools write it.

python-frontmatter finds it and YAML reads it. The forgiving reader takes only a header that YAML
refuses, and a value that YAML would cut short.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from frontmatter.default_handlers import YAMLHandler

from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.fields import FIELDS
from engram_py.store.strict_yaml import SYNTAX, Field, load_fields, load_mapping, repeated_key

# The library's own boundary would swallow the indentation of the body's first line.
_HANDLER = YAMLHandler(fm_boundary=re.compile(r"^(?:---|\.\.\.)[^\S\n]*$", re.MULTILINE))
# Pasted characters that YAML takes for a line break, or keeps as the start of a value.
_ODD_SPACE = re.compile(r"[\x85\u2028\u2029]|[:\[,][ \t]*+[^\S \t\n]")

KEY_LINE = re.compile(r"""["']?([^\W\d][\w .-]{0,99}?)["']?[ \t]*:(.*)""")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|''|\\.)*+')"""
# Brackets, braces, anchors, tags, comments and YAML's own escapes need the full parser.
_PLAIN_ITEM = re.compile(
    r"""\s*+("(?:[^"\\]|\\["\\])*+"|[^\s"'\[\]{}&*!#,][^\[\]{}#,]*+)\s*+(?:,|$)"""
)
NULLS = ("", "~", "null", "Null", "NULL")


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
    """Parse the header as YAML; None if YAML refuses it or would split it in the wrong places."""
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


def forgiven_fields(block: str, first_line: int) -> Iterator[Field]:
    """Parse a header that YAML refuses field by field, so one bad line spoils no others."""
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(block.split("\n"), first_line):
        found = KEY_LINE.fullmatch(line)
        # An unindented item such as `package:redis` looks like a field.
        is_item = found and fields and found[1].lower() not in FIELDS and _is_open(fields[-1][2])
        if found and not is_item:
            fields.append((number, found[1], [found[2].strip()]))
        elif not line.strip() or line[0] == "#":
            continue
        elif fields:
            fields[-1][2].append(line)
        elif not line.lstrip().startswith("#"):
            # Indented throughout, or one flow mapping: only YAML can read it, or say what is wrong.
            yield from load_fields(block, first_line)
            return
    for number, key, (first, *more) in fields:
        yield from _read_field(number, key, first, more)


def _is_open(lines: list[str]) -> bool:
    """Whether these lines start a list in brackets that awaits its next item."""
    first, last = _without_comment(lines[0]), _without_comment(lines[-1]).rstrip()
    return first.startswith("[") and first.endswith(("[", ",")) and last.endswith(("[", ","))


def _read_field(number: int, key: str, first: str, more: list[str]) -> Iterator[Field]:
    value: Any = None if more else plain_value(first)
    if value is None:
        try:
            value = load_mapping("\n".join([f"field: {first}", *more]), number)["field"]
        except UnreadableFile as error:
            value = _forgiven(first, more) if error.code == SYNTAX else None
            if value is None:
                indented = [KEY_LINE.fullmatch(line.strip()) for line in more]
                if not (first and more and all(indented)):
                    raise
                # The Crystal engram reads an indented field as one more field.
                yield from _read_field(number, key, first, [])
                for line, found in enumerate(filter(None, indented), number + 1):
                    yield from _read_field(line, found[1], found[2].strip(), [])
                return
    yield Field(key, value, number)


def plain_value(text: str) -> str | list[str] | None:
    """Parse a simple value without YAML; None if it needs the full parser."""
    if text in NULLS:
        return ""
    if text[0] == "[":
        return _plain_list(text[1:-1].strip()) if text[-1] == "]" else None
    if text[0] == '"':
        found = _PLAIN_ITEM.fullmatch(text)
        return _unquoted(text) if found and text[-1] == '"' else None
    if text[0] == "*" and " " in _without_comment(text):
        return _without_comment(text)  # prose such as `*args are slow`, and no alias
    return None if text[0] in "'{&*!|>" else _without_comment(text)


def _plain_list(inner: str) -> list[str] | None:
    items, position = [], 0
    while position < len(inner):
        found = _PLAIN_ITEM.match(inner, position)
        if not found:
            return None
        item = found[1].rstrip()
        items.append(_unquoted(item) if item[0] == '"' else item)
        position = found.end()
    return items


def _without_comment(text: str) -> str:
    # A `#` that runs straight into text, as in a ticket's number, opens no comment.
    return re.split(r"(?:^|\s)#(?:\s|$)", text, maxsplit=1)[0].rstrip() if "#" in text else text


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if "\\" in text else text[1:-1]


def _forgiven(first: str, more: list[str]) -> str | list[str] | None:
    """What was plainly meant by a value that YAML refuses, such as an unquoted glob."""
    if more:
        items = [line.strip() for line in more]
        if first or not all(item.startswith(("- ", "* ")) for item in items):
            return None
        return [_forgiven_text(item[2:].strip()) for item in items]
    bare = _without_comment(first)
    if bare.startswith("[") and bare.endswith("]"):
        return [_forgiven_text(i.strip()) for i in re.findall(rf"\s*{_QUOTED}|[^,]+", bare[1:-1])]
    if (first[0] == "[" and "]" not in first) or (first[0] in "\"'" and first[0] not in first[1:]):
        return None
    return _forgiven_text(first)


def _forgiven_text(text: str) -> str:
    quoted = re.fullmatch(rf"({_QUOTED})\s*(?:#.*)?", text)
    return _unquoted(quoted[1]) if quoted else _without_comment(text)
