"""How triggers and examples are written.

A memory holds each trigger as one string: `TYPE:PATTERN`, or a mapping as a line of JSON.
"""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from engram_py.model.memory import Memory
from engram_py.text.globs import bare_path, composed

# These read a file's lines, and so apply only within the memory's paths.
SCOPED_TYPES = ("regex", "text", "code", "removes", "needs")
EDIT_TYPES = (*SCOPED_TYPES, "package", "edit")
# `output:` recalls a memory after a command has failed, so guard never fires it.
TRIGGER_TYPES = ("command", *EDIT_TYPES, "output")
# In a mapping, `needs` is a condition.
SUBJECTS = tuple(type_ for type_ in TRIGGER_TYPES if type_ != "needs")
REGIONS = ("code", "comments", "prose", "fences")
# Each condition's key, the field that holds it, and the type of its value.
CONDITIONS: dict[str, tuple[str, type]] = {
    "unless": ("unless", str),
    "needs": ("needs", str),
    "within": ("within", int),
    "in": ("region", str),
    "removed": ("removed", bool),
    "after": ("after", str),
    "with": ("with_file", str),
    "remind": ("remind", bool),
}
NEEDS = "=>"
# In a `code:` pattern.
CODE_VARIABLE = r"\$+[A-Z_0-9]*"

PROPOSAL, COMMAND, ADDED, REMOVED = "proposal", "command", "added", "removed"
_EXAMPLE_FORMS = {"$ ": COMMAND, "+ ": ADDED, "- ": REMOVED}


class Trigger(NamedTuple):
    # Empty for a mapping that is malformed, which never fires.
    type: str
    # It keeps an indentation of two spaces or more, which asks for an indented line.
    pattern: str
    # The pattern is a whole ast-grep rule, as JSON.
    is_rule: bool = False
    unless: str = ""
    needs: str = ""
    within: int | None = None
    region: str = ""
    removed: bool = False
    after: str = ""
    with_file: str = ""
    remind: bool = False

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(written: str) -> "Trigger":
        if is_mapping(written):
            return _from_mapping(json.loads(written))
        type_, _, pattern = written.partition(":")
        type_ = type_.strip().lower()
        if type_ == "regex":
            return Trigger(type_, pattern.lstrip(" "))
        return Trigger(type_, pattern.rstrip() if pattern.startswith("  ") else pattern.strip())

    def __str__(self) -> str:
        """Return the stored form: `TYPE:PATTERN`, or a line of JSON."""
        plain = f"{self.type}:{self.pattern}"
        if "\n" not in plain and Trigger.parse(plain) == self:
            return plain
        mapping = {self.type: json.loads(self.pattern) if self.is_rule else self.pattern}
        for key, (field, _) in CONDITIONS.items():
            if (value := getattr(self, field)) != self._field_defaults[field]:
                mapping[key] = value
        return json.dumps(mapping, ensure_ascii=False)

    @property
    def takes_away(self) -> bool:
        """Whether it is about the lines that a change removes."""
        return self.removed or self.type == "removes"

    @property
    def clues(self) -> list[str]:
        """Runs of lower-case letters and digits, all of which an action must hold to fire it."""
        pattern = composed(self.pattern)
        if self.type == "regex":
            from engram_py.text.regex_literals import required_literals

            pattern = " ".join(one for one, *others in required_literals(pattern) if not others)
        elif self.type == "code":
            pattern = re.sub(CODE_VARIABLE, " ", self.code_pattern)
        elif self.type == "edit":
            pattern = re.sub(r"[\[{].*[\]}]", " ", bare_path(pattern))
        else:
            if self.type == "command":  # short options may come in a cluster
                pattern = re.sub(r" -[A-Za-z]{1,4}\b(?!-)", " ", pattern)
            pattern = re.sub(
                r"\[.*\]", " ", pattern.partition(NEEDS)[0] if self.type == "needs" else pattern
            )
        runs: list[str] = re.findall(r"[^\W_]+", pattern.lower())
        # A package's later parts may be its version, which is ignored.
        return runs[:1] if self.type == "package" else runs

    @property
    def clue(self) -> str:
        """The longest of `clues`, or ''."""
        return max(self.clues, key=len, default="")

    @property
    def code_pattern(self) -> str:
        """What every match of a `code` trigger fits; empty if its rule gives no pattern."""
        if not self.is_rule:
            return self.pattern
        rule = json.loads(self.pattern)
        rule = rule.get("rule", rule)
        pattern = rule.get("pattern") if isinstance(rule, dict) else ""
        return pattern if isinstance(pattern, str) else ""


def is_mapping(written: str) -> bool:
    return written.startswith('{"')


def needs_format_2(written: str) -> bool:
    return is_mapping(written) or written.lower().startswith("regex:")


def mapping_fault(mapping: dict[str, Any]) -> str:
    """Return why a mapping is no trigger, or '' if it is one."""
    subjects = [key for key in mapping if key in SUBJECTS]
    for key, value in mapping.items():
        if key not in subjects and key not in CONDITIONS:
            return f"has the unknown key {key!r}"
        kind = CONDITIONS[key][1] if key in CONDITIONS else str
        is_rule = key == "code" and isinstance(value, dict)
        if (type(value) is not kind and not is_rule) or value in ("", {}):
            wanted = {str: "text", int: "a number", bool: "true or false"}[kind]
            return f"needs {wanted} for `{key}`"
    if len(subjects) != 1:
        return f"has {len(subjects)} subjects, and takes one"
    if mapping.get("in", "code") not in REGIONS:
        return f"needs one of {', '.join(REGIONS)} for `in`"
    return ""


def _from_mapping(mapping: dict[str, Any]) -> Trigger:
    if mapping_fault(mapping):
        return Trigger("", "")
    [type_] = (key for key in mapping if key in SUBJECTS)
    is_rule = isinstance(mapping[type_], dict)
    pattern = json.dumps(mapping[type_], ensure_ascii=False) if is_rule else mapping[type_]
    conditions = {field: mapping[key] for key, (field, _) in CONDITIONS.items() if key in mapping}
    return Trigger(type_, pattern, is_rule, **conditions)


def readable(written: str) -> str:
    """Return a mapping as one line of YAML, in which a backslash stands for itself."""
    return _as_yaml(json.loads(written)) if is_mapping(written) else written


def _as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_yaml(k)}: {_as_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_yaml, value))}]"
    if not isinstance(value, str) or not value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    is_word = re.fullmatch(r"[A-Za-z]\w*", value) and value.lower() not in YAML_WORDS
    return value if is_word else "'" + value.replace("'", "''") + "'"


YAML_WORDS = ("null", "true", "false", "yes", "no", "on", "off", "y", "n")


class Example(NamedTuple):
    form: str
    text: str

    @classmethod
    def parse(cls, written: str) -> "Example":
        if form := _EXAMPLE_FORMS.get(written[:2]):
            return cls(form, written[2:].replace(f"\n{written[:2]}", "\n"))
        return cls(PROPOSAL, written)


def proposals_against(memory: Memory) -> list[str]:
    """The ways in which people ask for what the memory is against."""
    return [one.text for one in map(Example.parse, memory.against) if one.form == PROPOSAL]


def format_of(memory: Memory) -> int:
    """The oldest format that can hold it."""
    return 2 if any(map(needs_format_2, memory.triggers)) else 1
