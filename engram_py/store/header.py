"""Frontmatter as people and other tools write it.

One-line values are read here, which covers the Crystal engram's dialect, forgives an unquoted
colon and spares most files the cost of YAML. Everything else goes to the YAML parser.
"""

import re
from typing import Any, NamedTuple

from engram_py.model import limits
from engram_py.model.errors import UnreadableFile

_KEY = re.compile(r"""["']?([^\W\d][\w .-]{0,99}?)["']?[ \t]*:(.*)""")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|''|\\.)*+')"""
# Brackets, braces, anchors, tags, comments and YAML's own escapes need the full parser.
_PLAIN_ITEM = re.compile(
    r"""\s*+("(?:[^"\\]|\\["\\])*+"|[^\s"'\[\]{}&*!#,][^\[\]{}#,]*+)\s*+(?:,|$)"""
)
_NOTHING = ("", "~", "null", "Null", "NULL")


class Header(NamedTuple):
    """Keys are lower-case. Values are strings, lists and dicts; absent ones are ''."""

    values: dict[str, Any]
    lines: dict[str, int]
    # Keys whose unquoted value holds ` #`, which other readers take as the start of a comment.
    cut_by_others: list[str]


def split_frontmatter(text: str) -> tuple[Header | None, str]:
    """The header, if the text has one, and the body."""
    start = len(text) - len(text.lstrip())
    opening, _, rest = text[start:].partition("\n")
    first_line = text.count("\n", 0, start) + 1
    if opening.rstrip() != "---":
        return None, text
    closing = re.search(r"^(?:---|\.\.\.)[^\S\n]*$", rest, re.MULTILINE)
    if not closing:
        message, hint = "the frontmatter is never closed", "Add a line of `---` after the fields."
        raise UnreadableFile("frontmatter", message, hint=hint, line=first_line)
    block = rest[: closing.start()]
    if len(block.encode(errors="replace")) > limits.FRONTMATTER_BYTES:
        message, hint = "the frontmatter is over the limit of 64 KB", "Move long text to the body."
        raise UnreadableFile("limit", message, hint=hint, line=first_line)
    return _read(block, first_line + 1), rest[closing.end() + 1 :]


def _read(block: str, first_line: int) -> Header:
    header = Header({}, {}, [])
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(block.split("\n"), first_line):
        if found := _KEY.fullmatch(line):
            fields.append((number, found[1], [found[2].strip()]))
        elif not line.strip() or line[0] == "#":
            continue
        elif fields:
            fields[-1][2].append(line)
        elif not line.lstrip().startswith("#"):
            # Indented throughout, or one flow mapping.
            for key, value in _yaml(block, first_line).items():
                _add(header, first_line, key, value)
            return header
    for number, key, lines in fields:
        _read_field(header, number, key, lines)
    return header


def _add(header: Header, line: int, key: str, value: Any) -> None:
    name = key.lower().replace("-", "_").replace(" ", "_")
    if name in header.values:
        from engram_py.store.strict_yaml import repeated_key

        raise repeated_key(key, line)
    header.values[name], header.lines[name] = value, line


def _read_field(header: Header, number: int, key: str, lines: list[str]) -> None:
    first, *more = lines
    value: Any = None if more else _plain_value(first)
    if value is None:
        try:
            value = _yaml("\n".join([f"field: {first}", *more]), number)["field"]
        except UnreadableFile as error:
            value = _forgiven(first, more) if error.code == "yaml-syntax" else None
            indented = [_KEY.fullmatch(line.strip()) for line in more]
            if value is None and not (first and more and all(indented)):
                raise
            if value is None:
                # The Crystal engram reads an indented field as one more field.
                _read_field(header, number, key, [first])
                for line, found in enumerate(filter(None, indented), number + 1):
                    _read_field(header, line, found[1], [found[2].strip()])
                return
    if key.lower() == "title" and not isinstance(value, str) and not more:
        value = first  # such as `[WIP]`
    if isinstance(value, str) and first[:1] not in "\"'|>" and " #" in f" {value}":
        header.cut_by_others.append(key.lower())
    _add(header, number, key, value)


def _yaml(text: str, first_line: int) -> dict[str, Any]:
    from engram_py.store.strict_yaml import load_mapping

    return load_mapping(text, first_line)


def _plain_value(text: str) -> str | list[str] | None:
    """None when only YAML can tell."""
    if text in _NOTHING:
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
