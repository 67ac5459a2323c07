"""Warnings about triggers and examples that are valid, and may not be read as they were meant."""

import os
import re
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.model.memory import Memory
from engram_py.model.paths import fixed_part
from engram_py.model.text import clip
from engram_py.model.triggers import SCOPED_TYPES, Trigger
from engram_py.store.sparse import is_left_out

_REGEX_SIGNS = ("\\(", "\\.", "\\s", "\\b", "\\w", "\\d", "(.*)", ".+")
_VERSION = r"[<>=~^@:]\s*v?\d"
_BRACKETS = r"\[([^\]]+)\]"
# Ranges and punctuation, or one letter in both cases.
_MEANT_AS_SET = r"(?:\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z]|[\W_])+|([A-Za-z])(?!\1)(?i:\1)"
_SIGN_WITHOUT_SPACE = r"[$+-][A-Za-z_]"


def rule_advice(repository: Repository, memory: Memory) -> Iterator[str]:
    triggers = list(map(Trigger.parse, memory.triggers))
    for trigger in triggers:
        yield from _trigger_advice(trigger)
    if scoped := [trigger.type for trigger in triggers if trigger.type in SCOPED_TYPES]:
        for path in memory.places:
            fixed = fixed_part(path)
            if not os.path.lexists(repository.path(fixed)) and not is_left_out(repository, fixed):
                yield (
                    f"{path} does not exist, and its {scoped[0]}: triggers fire only within "
                    "its paths."
                )
    if memory.retry_when:
        from engram_py.recall.retry.checker import Checker
        from engram_py.recall.retry.files import WorkingFiles

        yield from (f"{said}." for said in Checker(WorkingFiles(repository)).obstacles(memory))
    for example in (*memory.against, *memory.fine):
        if re.match(_SIGN_WITHOUT_SPACE, example):
            yield (
                f'the example "{clip(example, 60)}" is read as a proposal. '
                f"For a command or a line, put a space after the {example[0]}."
            )


def _trigger_advice(trigger: Trigger) -> Iterator[str]:
    if trigger.type in ("code", "regex"):
        return
    if any(sign in trigger.pattern for sign in _REGEX_SIGNS):
        yield f"{trigger} is a glob. If you meant a regular expression, write regex: before it."
    if trigger.type == "package" and re.search(_VERSION, trigger.pattern):
        yield f"{trigger} fires on every version. A text: trigger can name one."
    escaped = re.sub(_BRACKETS, _escaped_unless_a_set, trigger.pattern)
    if trigger.type not in ("package", "edit") and escaped != trigger.pattern:
        yield (
            f"in {trigger}, brackets are a set of characters, and match any one of them. "
            f"For the brackets themselves, write {trigger.type}:{escaped}"
        )


def _escaped_unless_a_set(brackets: re.Match[str]) -> str:
    inside = brackets[1]
    # Guard takes a bracket before a quote as code, and `[[]` is an escape already.
    if inside.startswith(('"', "'", "[")) or re.fullmatch(_MEANT_AS_SET, inside):
        return brackets[0]
    return f"[[]{inside}]"
