"""The shapes that a field's value can have, and reading each from what was typed or stored."""

import json
import re
from collections.abc import Callable
from datetime import date
from typing import Any

from engram_py.model.conditions import CONDITION_TYPES
from engram_py.model.ids import is_id
from engram_py.model.triggers import CONDITIONS, NEEDS, TRIGGER_TYPES, Trigger, mapping_fault

EVIDENCE_TYPES = ("file", "commit", "command", "url")
LIST_SHAPES = ("list", "ids", "rules", "triggers", "examples", "conditions")
_TRUTH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Expected(ValueError):
    """Says what an item of a list should have been."""


def _text(value: object) -> str:
    if isinstance(value, str):
        return " ".join(value.replace("\0", " ").split())
    if isinstance(value, int | float | date):
        return str(value)
    raise ValueError("one line of text")


def _items(
    value: object, split: Callable[[str], list[str]], read: Callable[[object], str] | None = None
) -> tuple[str, ...]:
    if isinstance(value, str):
        value = _json_list(value) or split(value.lstrip())
    elif not isinstance(value, list | tuple):
        value = [value]
    assert isinstance(value, list | tuple)
    try:
        return tuple(dict.fromkeys(filter(None, map(read or _item, value))))
    except _Expected:
        raise
    except ValueError:
        raise ValueError("a flat list, such as [a, b]") from None


def _json_list(text: str) -> list[object] | None:
    """Parse a list that was sent as a JSON string, as agents often do; otherwise None."""
    if not text.lstrip().startswith("["):
        return None
    try:
        parsed = json.loads(text, parse_float=str)
    except (ValueError, RecursionError):
        return None
    return parsed or [""]


def _item(value: object) -> str:
    # YAML reads `- text: FloatField`, with its natural space, as a mapping.
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        return f"{_text(key)}:{_text(inner)}"
    return _text(value)


def _trigger(value: object) -> str:
    """Normalise a trigger, keeping the spaces that are significant in its pattern."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = _mapping_in(value)
    if isinstance(value, dict):
        return _trigger_mapping(value)
    type_, _, pattern = value.partition(":") if isinstance(value, str) else ("", "", "")
    type_ = type_.strip()
    if type_.lower() == "regex":
        return f"regex:{pattern.lstrip(' ')}"
    if type_ not in ("text", "removes", "needs"):
        return _text(value)
    # Two spaces before the arrow: the first of them is part of the pattern.
    arrow = f"  {NEEDS}" if type_ == "needs" else "\0"
    first, *rest = pattern.split(arrow, 1)
    first = _code_line(first) if first.startswith("  ") else _text(f":{first}")[1:]
    return f"{type_}:{first}" + "".join(f"{arrow} {_text(part)}" for part in rest)


def _mapping_in(text: str) -> object:
    import yaml

    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        if not any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        pass
    raise _Expected("a mapping in YAML with patterns in single quotes: {regex: 'a\\.b', in: code}")


def _trigger_mapping(mapping: dict[Any, Any]) -> str:
    """One that is malformed is kept, so that it costs no other trigger and `validate` names it."""
    typed = {str(key): _typed(str(key), value) for key, value in mapping.items()}
    if not typed:
        raise _Expected("a subject in each mapping, such as {regex: PATTERN}")
    written = json.dumps(typed, ensure_ascii=False, default=str)
    if not mapping_fault(typed):
        return str(Trigger.parse(written))
    # YAML reads `- needs: a => b`, with its natural space, as a mapping.
    is_plain = len(typed) == 1 and not any(isinstance(v, dict | list) for v in typed.values())
    return _item(mapping) if is_plain else written


def _typed(key: str, value: Any) -> Any:
    """Convert a value to its key's type: frontmatter gives strings, and JSON may give numbers."""
    kind = CONDITIONS[key][1] if key in CONDITIONS else str
    if kind is bool and isinstance(value, str):
        return _TRUTH_WORDS.get(value.lower(), value)
    if kind is int:
        return int(value) if re.fullmatch("[0-9]{1,6}", str(value)) else str(value)
    if isinstance(value, dict):  # an ast-grep rule, whose only boolean is `reverse`
        return {k: _typed("remind" if k == "reverse" else "", v) for k, v in value.items()}
    if isinstance(value, list):
        return [_typed("", item) for item in value]
    return str(value) if kind is str and value is not None else value


def _example(value: object) -> str:
    # YAML reads `- - old line` as a list in a list, and `- a: b` as a mapping.
    if isinstance(value, list) and len(value) == 1:
        return f"- {_example(value[0])}"
    if isinstance(value, dict) and len(value) == 1:
        return ": ".join(map(_text, *value.items()))
    if isinstance(value, str) and value.startswith(("+ ", "- ")):
        sign = value[:2]
        lines = value.strip().split("\n")
        if any(line[:2] in ("+ ", "- ") and line[:2] != sign for line in lines):
            raise _Expected("added and removed lines as separate examples")
        kept = (line.removeprefix(sign) for line in lines if line.strip() != sign[0])
        return "\n".join(sign + _code_line(line) for line in kept if line.strip()) or sign[0]
    return _text(value)


def _code_line(line: str) -> str:
    """Keeps its spacing, which a pattern may depend on."""
    return "".join(" " if c.isspace() or c == "\0" else c for c in line.expandtabs(4)).rstrip()


def _split_commas(text: str) -> list[str]:
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        return [part.strip().strip("'\"") for part in _at_commas(text[1:-1])]
    return _at_commas(text)


def _at_commas(text: str) -> list[str]:
    """Split at commas, except those inside a glob's braces, as in `*.{ts,tsx}`."""
    return re.split(r",(?![^{}]{0,200}\})", text) if "{" in text else text.split(",")


def _split_rules(text: str) -> list[str]:
    """A command may hold commas, so only a comma before another rule separates."""
    if text.lower().startswith(("{", "regex:")):
        return [text]
    return re.split(rf",\s*(?=(?:{'|'.join(TRIGGER_TYPES + EVIDENCE_TYPES)}):)", text)


def _split_conditions(text: str) -> list[str]:
    """The comma in `package:a>=1,<2` separates nothing."""
    return re.split(rf",\s*(?=(?:{'|'.join(CONDITION_TYPES)}):)", text)


def _id(value: object) -> int:
    text = _text(value).removeprefix("#")
    if not is_id(text):
        raise ValueError("14-digit ids, such as 20261225093000")
    return int(text)


def _ids(value: object) -> tuple[int, ...]:
    return tuple(map(_id, _items(value, lambda text: " ".join(_split_commas(text)).split())))


def _date(value: object) -> str:
    found = re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ])", _text(value))
    try:
        if found:
            return date(*map(int, found.groups())).isoformat()
    except ValueError:
        pass
    raise ValueError("a real date as YYYY-MM-DD")


def _flag(value: object) -> bool:
    word = _text(value).lower()
    if word not in _TRUTH_WORDS:
        raise ValueError("true or false")
    return _TRUTH_WORDS[word]


# Each raises a ValueError that says what it expected.
READERS: dict[str, Callable[[object], Any]] = {
    "text": _text,
    "list": lambda value: _items(value, _split_commas),
    "rules": lambda value: _items(value, _split_rules),
    "triggers": lambda value: _items(value, _split_rules, _trigger),
    "examples": lambda value: _items(value, lambda text: [text], _example),
    "conditions": lambda value: _items(value, _split_conditions),
    "id": _id,
    "ids": _ids,
    "date": _date,
    "flag": _flag,
}
