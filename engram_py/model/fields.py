"""The frontmatter contract. The reader, the writer and `engram schema` all work from this table."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from engram_py.model.conditions import CONDITION_TYPES
from engram_py.model.errors import EngramError
from engram_py.model.ids import is_id
from engram_py.model.kinds import KIND_OF_TYPE, is_failed_experiment
from engram_py.model.memory import KINDS, OUTCOMES, STATUSES, Memory
from engram_py.model.triggers import TRIGGER_TYPES

EVIDENCE_TYPES = ("file", "commit", "command", "url")


class Field(NamedTuple):
    shape: str
    meaning: str
    choices: tuple[str, ...] = ()


class _Expected(ValueError):
    """Says what an item of a list should have been."""


# In the order in which they are written.
FIELDS = {
    "id": Field("id", "UTC YYYYMMDDHHMMSS, the same as in the file's name"),
    "kind": Field("text", "what sort of memory this is; decision if absent", KINDS),
    "title": Field("text", "the fact, in one line"),
    "status": Field("text", "where it starts; active if absent", STATUSES),
    "topics": Field("list", "words to file it under"),
    "supersedes": Field("ids", "memories that this one replaces"),
    "confidence": Field("text", "how sure it is", ("confirmed", "tentative", "unverified")),
    "pin": Field("flag", "always in the briefing; it locks nothing"),
    "paths": Field("list", "files, folders or globs that it concerns; !GLOB leaves files out"),
    "triggers": Field("rules", f"exact guard rules, as TYPE:PATTERN: {', '.join(TRIGGER_TYPES)}"),
    "against": Field("examples", "going against it: a proposal, $ command, + new or - old line"),
    "fine": Field("examples", "nearby work that does not go against it, in the same forms"),
    "retry_unless": Field("text", "do not retry unless this holds"),
    "retry_when": Field(
        "conditions", "a retry is due once all hold: package:NAME>=VERSION, exists: or missing:PATH"
    ),
    "instead": Field("text", "the safe way"),
    "outcome": Field("text", "what a verification found", OUTCOMES),
    "method": Field("text", "how it was verified", ("static", "runtime", "test")),
    "next": Field("text", "a handoff's next action"),
    "evidence": Field("rules", "what backs it: file:PATH[:LINES], commit:, command: or url:"),
    "expires": Field("date", "the last day on which it holds, YYYY-MM-DD"),
    "depends_on": Field("ids", "memories that it relies on"),
    "conflicts_with": Field("ids", "memories that it contradicts"),
    "target": Field("id", "the memory that a change speaks about"),
    "unfreeze": Field("flag", "whether a change lifts a freeze"),
    "keeps": Field("ids", "rivals that a change lets stand side by side"),
    "written_after": Field("ids", "files that came before it, where parking depends on the order"),
    "author": Field("text", "who wrote it"),
    "agent": Field("text", "the host that wrote it; detected, and human only if you say so"),
    "branch": Field("text", "the branch on which it was written"),
    "commit": Field("text", "the commit at which it was written"),
    "source": Field("text", "the file that it was imported or learned from, from the root"),
    "source_id": Field("text", "its id in that file's system"),
    "source_hash": Field("text", "a hash of what the import wrote, or of the learned rule"),
}
# They say where the file goes, and are not written in it.
_PLACES = {
    "private": Field("flag", "whether it stays in this clone"),
    "personal": Field("flag", "whether it is kept in the user's data folder"),
}
# What a memory gives guard. They can be added to, and dropped, without rewording it.
RULE_FIELDS = ("triggers", "against", "fine")
# What may be added to an imported memory, and outlasts a repeated import.
KEPT_BY_IMPORT = (*RULE_FIELDS, "pin", "retry_when")
_NOT_LISTED = ("id", "kind", "title", "status", "source_hash")
_SYNONYMS = {"status": {"accepted": "active", "open": "active"}, "kind": KIND_OF_TYPE}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def coerce(name: str, value: object) -> Any:
    """Turn what a person, a file or an agent gave for a field into the type that Memory holds."""
    field = _PLACES.get(name) or FIELDS[name]
    try:
        result = _SHAPES[field.shape](value)
    except ValueError as expected:
        raise EngramError(f"{name} cannot be {_shown(value)}", hint=f"Give {expected}.") from None
    if field.choices and result:
        word = result.lower().replace(" ", "_").replace("-", "_")
        result = _SYNONYMS.get(name, {}).get(word, word)
        if result not in field.choices:
            raise EngramError(
                f"{_shown(value)} is not a known {name}",
                hint=f"Use one of: {', '.join(field.choices)}.",
            )
    return result


def draft_from(given: Mapping[str, Any]) -> Memory:
    """A draft from named values, refusing what it does not understand."""
    values: dict[str, Any] = {"title": ""}
    for key, value in given.items():
        name = "topics" if key == "tags" else key
        if value is None or value == "":
            continue
        if name == "body":
            if not isinstance(value, str):
                raise EngramError("body is not text", hint="Give the body as one string.")
            values[name] = tidy_body(value)
        elif name in FIELDS or name in _PLACES:
            values[name] = coerce(name, value)
        else:
            raise EngramError(
                f"{_shown(key)} is not a field of a memory", hint="`engram schema` lists them."
            )
    draft = Memory(**values)
    stated = str(given.get("kind")).strip().lower()
    if is_failed_experiment(stated, draft.status, f"{draft.title} {draft.body}"):
        return draft._replace(kind="attempt")
    return draft


def stated_fields(details: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A label and a text for each of a memory's details that its headline does not give."""
    for name in (*FIELDS, "retry_due", "superseded_by", "rivals", "opposes", "file_path"):
        value = details[name]
        if name in ("against", "fine"):  # an example may hold commas
            yield from ((name, example) for example in value)
        elif value and name not in _NOT_LISTED:
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            yield "do not retry unless" if name == "retry_unless" else name, text


def tidy_body(body: str) -> str:
    """Drop blank lines around a body, keeping the indentation of its first line."""
    if "\r" in body:
        body = body.replace("\r\n", "\n").replace("\r", "\n")
    body = body.rstrip()
    blank = len(body) - len(body.lstrip())
    return body[body.rfind("\n", 0, blank) + 1 :]


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 30 else f"{text[:12]}..."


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
        value = _json_list(value) or split(value.strip())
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
    """Agents often send a list as a string of JSON."""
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


def _rule(value: object) -> str:
    """A pattern keeps its indentation, which asks for an indented line."""
    if isinstance(value, str) and ":  " in value:
        type_, _, pattern = value.partition(":")
        if type_.strip() in ("text", "removes", "needs") and pattern.startswith("  "):
            return f"{type_.strip()}:{_indented(pattern)}"
    return _item(value)


def _example(value: object) -> str:
    # YAML reads `- - old line` as a list in a list, and `- a: b` as a mapping.
    if isinstance(value, list) and len(value) == 1:
        return f"- {_example(value[0])}"
    if isinstance(value, dict) and len(value) == 1:
        return ": ".join(map(_text, *value.items()))
    if isinstance(value, str) and value.startswith(("+ ", "- ")):
        sign = value[:2]
        if re.search(r"\n[+-] ", text := value[2:].replace(f"\n{sign}", "\n")):
            raise _Expected("added and removed lines as separate examples")
        return f"{sign}{_indented(text)}".rstrip()
    return _text(value)


def _indented(line: str) -> str:
    line = line.expandtabs(4)
    return " " * (len(line) - len(line.lstrip(" "))) + _text(line)


def _split_commas(text: str) -> list[str]:
    if text.startswith("[") and text.endswith("]"):
        return [part.strip().strip("'\"") for part in _at_commas(text[1:-1])]
    return _at_commas(text)


def _at_commas(text: str) -> list[str]:
    """Those in `*.{ts,tsx}` belong to the glob."""
    return re.split(r",(?![^{}]{0,200}\})", text) if "{" in text else text.split(",")


def _split_rules(text: str) -> list[str]:
    """A command may hold commas, so only a comma before another rule separates."""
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
    if word not in _FLAGS:
        raise ValueError("true or false")
    return _FLAGS[word]


_SHAPES: dict[str, Callable[[object], Any]] = {
    "text": _text,
    "list": lambda value: _items(value, _split_commas),
    "rules": lambda value: _items(value, _split_rules, _rule),
    "examples": lambda value: _items(value, lambda text: [text], _example),
    "conditions": lambda value: _items(value, _split_conditions),
    "id": _id,
    "ids": _ids,
    "date": _date,
    "flag": _flag,
}
