"""A tool's parameters: the schema that a client sees, and the check of what it sends."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS
from engram_py.text.lines import capitalized, clip

ONLY_A_PERSON = "Nothing is unfrozen or released over MCP. Ask the user to do it in a terminal."
_EXPECTED = {
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
    "array": "a list",
}


TRIGGER_ITEMS = {"anyOf": [{"type": "string"}, {"type": "object"}]}


class Parameter(NamedTuple):
    type: str
    description: str = ""
    required: bool = False
    choices: tuple[str, ...] = ()
    items: Mapping[str, Any] = {"type": "string"}
    # An id, or anything else that names a memory.
    is_ref: bool = False

    def schema(self) -> dict[str, Any]:
        schema = {
            "type": self.type,
            "items": dict(self.items) if self.type == "array" else None,
            "enum": list(self.choices),
            "description": self.description,
        }
        return {key: value for key, value in schema.items() if value}


Parameters = Mapping[str, Parameter]


def field_parameter(name: str) -> Parameter:
    field = FIELDS[name]
    description = capitalized(field.meaning) if field.for_agents is None else field.for_agents
    if field.shape == "ids":
        return Parameter("array", description, items={"type": "integer"})
    if field.shape == "triggers":
        return Parameter("array", description, items=TRIGGER_ITEMS)
    if field.is_list:
        return Parameter("array", description)
    if field.shape == "flag":
        return Parameter("boolean", description)
    return Parameter("string", description, choices=field.choices)


def object_schema(parameters: Parameters) -> dict[str, Any]:
    required = [name for name, parameter in parameters.items() if parameter.required]
    properties = {name: parameter.schema() for name, parameter in parameters.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    return schema | {"required": required} if required else schema


def checked(parameters: Parameters, given: Mapping[str, Any]) -> dict[str, Any]:
    """Lenient about spelling, as models need. An unknown name is refused, since its text
    would be lost. Choices are left to the library, which knows their synonyms."""
    values = {}
    for key, value in given.items():
        name = "topics" if key == "tags" and "topics" not in given else key
        if value is None:
            continue
        if name not in parameters:
            hint = ONLY_A_PERSON if name == "unfreeze" else f"Use: {', '.join(parameters)}."
            raise EngramError(f"there is no argument {clip(key, 30)!r}", hint=hint)
        if value != "" or parameters[name].type == "string":
            values[name] = _converted(name, parameters[name], value)
    for name, parameter in parameters.items():
        if parameter.required and name not in values:
            raise EngramError(f"{name} is missing", hint=f"Give {_EXPECTED[parameter.type]}.")
    return values


def _converted(name: str, parameter: Parameter, value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    match parameter.type, value:
        case "boolean", bool():
            return value
        case "boolean", str(word) if word.lower() in ("true", "false"):
            return word.lower() == "true"
        case _, bool():
            pass
        case "string", str() | int():
            return str(value)
        case "integer", int():
            return value
        case "integer", str(text) if parameter.is_ref:
            return text
        case "integer", str(text) if re.fullmatch(r"-?[0-9]{1,18}", text):
            return int(text)
        case "array", list() | str() | int() | dict():
            # The library splits a string by the rule of its field.
            return value
    raise EngramError(f"{name} has the wrong type", hint=f"Give {_EXPECTED[parameter.type]}.")


def as_list(value: object) -> list[Any]:
    """For items that may hold commas: a list, a list as a string of JSON, or a single item."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, list) else [value]


def at_least(least: int, name: str, value: int) -> int:
    if value < least:
        raise EngramError(f"{name} cannot be {value}", hint=f"Give {least} or more.")
    return value
