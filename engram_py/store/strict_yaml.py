"""YAML with string-only scalars and limits. Slow to import: load it only when a file needs it."""

from typing import Any, NamedTuple

import yaml

from engram_py.model import limits
from engram_py.model.errors import UnreadableFile

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
SYNTAX = "yaml-syntax"


class Field(NamedTuple):
    key: str
    value: Any
    line: int


def load_mapping(text: str, first_line: int = 1) -> dict[str, Any]:
    return {field.key: field.value for field in load_fields(text, first_line)}


def load_fields(text: str, first_line: int = 1) -> list[Field]:
    try:
        return _Document(text, first_line).fields()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if "nesting" in str(error):  # the scanner looks ahead, and has a limit of its own
            raise _too_deep(first_line + (mark.line if mark else 0)) from None
        raise UnreadableFile(
            SYNTAX,
            f"this is not valid YAML ({getattr(error, 'problem', None) or 'bad character'})",
            hint="Write each field as `key: value`, with odd values in double quotes.",
            line=first_line + min(mark.line if mark else 0, text.count("\n")),
        ) from None


class _Document:
    """Values from the parser's events.

    `yaml.load` would expand aliases without bound, can crash on deep nesting, and gives neither
    lines nor a word about a repeated key.
    """

    def __init__(self, text: str, first_line: int) -> None:
        self._next_event = _Loader(text).get_event
        self._first_line = first_line

    def fields(self) -> list[Field]:
        self._next_event()  # the start of the stream
        if isinstance(self._next_event(), yaml.StreamEndEvent):
            return []
        root = self._next_event()
        fields = []
        if isinstance(root, yaml.MappingStartEvent):
            fields = self._fields(depth=1)
        elif self._value(root, depth=0):
            raise self._not_fields(root)
        self._next_event()  # the end of the document
        if not isinstance(last := self._next_event(), yaml.StreamEndEvent):
            raise self._not_fields(last)
        return fields

    def _fields(self, depth: int) -> list[Field]:
        fields: dict[str, Field] = {}
        while not isinstance(event := self._next_event(), yaml.MappingEndEvent):
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self._not_fields(event)
            if key in fields:
                raise repeated_key(key, self._line(event))
            fields[key] = Field(key, self._value(self._next_event(), depth), self._line(event))
        return list(fields.values())

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            message = "YAML aliases are not allowed"
            hint = "Write the value out, in double quotes if it starts with *."
            raise UnreadableFile("limit", message, hint=hint, line=self._line(event))
        if event.tag:
            message, hint = "YAML tags are not allowed", "Put the value in double quotes."
            raise UnreadableFile(SYNTAX, message, hint=hint, line=self._line(event))
        if isinstance(event, yaml.ScalarEvent):
            return event.value
        if depth >= limits.FRONTMATTER_DEPTH:
            raise _too_deep(self._line(event))
        if isinstance(event, yaml.MappingStartEvent):
            return {field.key: field.value for field in self._fields(depth + 1)}
        items = []
        while not isinstance(item := self._next_event(), yaml.SequenceEndEvent):
            items.append(self._value(item, depth + 1))
        return items

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)

    def _not_fields(self, event: Any) -> UnreadableFile:
        message = "this is not a set of fields"
        hint = "Write each field as `key: value`, with a space after the colon."
        return UnreadableFile(SYNTAX, message, hint=hint, line=self._line(event))


def _too_deep(line: int) -> UnreadableFile:
    message = f"values are nested more than {limits.FRONTMATTER_DEPTH} levels deep"
    return UnreadableFile("limit", message, hint="Flatten them.", line=line)


def repeated_key(key: str, line: int) -> UnreadableFile:
    return UnreadableFile("repeated-key", f"`{key}` is given twice", hint="Keep one.", line=line)
