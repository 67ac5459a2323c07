"""The file contract as JSON Schema, from the table that the reader and writer use."""

from typing import Any

from engram_py.model.fields import FIELDS, coerce
from engram_py.model.memory import FORMAT
from engram_py.model.triggers import CONDITIONS, REGIONS, SUBJECTS

_ID = {"type": "integer", "minimum": 0, "maximum": 99999999999999}
_TYPES = {str: "string", int: "integer", bool: "boolean"}
_TRIGGER = {
    "type": "object",
    "properties": {
        **{subject: {"type": "string"} for subject in SUBJECTS},
        **{key: {"type": _TYPES[kind]} for key, (_, kind) in CONDITIONS.items()},
        "code": {"type": ["string", "object"]},
        "in": {"enum": list(REGIONS)},
    },
    "oneOf": [{"required": [subject]} for subject in SUBJECTS],
    "additionalProperties": False,
}
_SHAPES: dict[str, dict[str, Any]] = {
    "text": {"type": "string"},
    "date": {"type": "string", "format": "date"},
    "flag": {"type": "boolean"},
    "id": _ID,
    "ids": {"type": "array", "items": _ID},
    "list": {"type": "array", "items": {"type": "string"}},
    "rules": {"type": "array", "items": {"type": "string"}},
    "triggers": {"type": "array", "items": {"anyOf": [{"type": "string"}, _TRIGGER]}},
    "conditions": {"type": "array", "items": {"type": "string"}},
    "examples": {"type": "array", "items": {"type": "string"}},
}


def fields_of(kind: str | None) -> list[str]:
    if not kind:
        return list(FIELDS)
    kind = coerce("kind", kind)
    return [name for name, field in FIELDS.items() if field.only_for in ("", kind)]


def json_schema(kind: str | None = None) -> dict[str, Any]:
    properties = {}
    for name in fields_of(kind):
        field = FIELDS[name]
        properties[name] = _SHAPES[field.shape] | {"description": field.meaning}
        if name == "kind" and kind:
            properties[name]["enum"] = [coerce("kind", kind)]
        elif field.choices:
            properties[name]["enum"] = list(field.choices)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The frontmatter of an engram memory, format {FORMAT}",
        "type": "object",
        "properties": properties | {"format": {"enum": list(range(1, FORMAT + 1))}},
        "required": ["title"],
    }
