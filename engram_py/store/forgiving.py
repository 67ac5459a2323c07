"""Frontmatter that YAML refuses: the Crystal engram's dialect, an unquoted colon, a bare glob.

It is read a field at a time, so that one odd line costs the others nothing.
"""

import re
from collections.abc import Iterator
from typing import Any

from engram_py.model.errors import UnreadableFile
from engram_py.model.fields import FIELDS
from engram_py.store.strict_yaml import SYNTAX, Field, load_fields, load_mapping

KEY_LINE = re.compile(r"""["']?([^\W\d][\w .-]{0,99}?)["']?[ \t]*:(.*)""")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|''|\\.)*+')"""
# Brackets, braces, anchors, tags, comments and YAML's own escapes need the full parser.
_PLAIN_ITEM = re.compile(
    r"""\s*+("(?:[^"\\]|\\["\\])*+"|[^\s"'\[\]{}&*!#,][^\[\]{}#,]*+)\s*+(?:,|$)"""
)
NULLS = ("", "~", "null", "Null", "NULL")


def forgiven_fields(block: str, first_line: int) -> Iterator[Field]:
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
    """None when only YAML can tell."""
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
