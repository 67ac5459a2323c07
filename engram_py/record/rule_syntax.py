"""Refusing triggers, examples and retry conditions that could never do what they say."""

import json
import re
import warnings
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.triggers import (
    CONDITIONS,
    NEEDS,
    SUBJECTS,
    TRIGGER_TYPES,
    Trigger,
    is_mapping,
    mapping_fault,
    readable,
)
from engram_py.text.lines import clip
from engram_py.text.regex_literals import required_literals

_WHOLE_CODE = "Write one whole expression or statement, like `code:eval($X)`, or use regex:."
_MAPPING_FORM = f"Give one of {', '.join(SUBJECTS)}; and any of {', '.join(CONDITIONS)}."
# What a subject without lines cannot have.
_IDLE_CONDITIONS = {
    "edit": ("needs", "within", "in"),
    "command": ("needs", "within", "in", "removed"),
    "output": ("needs", "within", "in", "removed", "after", "with"),
}
_EXAMPLE_FORMS = "Write a proposal, `$ command`, `+ added line` or `- removed line`."


def check_rules(repository: Repository, memory: Memory, before: Memory | None = None) -> None:
    """Raise for an invalid rule, ignoring errors that the memory already had in `before`."""
    known = {error.message for _, error in rule_errors(repository, before)} if before else set()
    for _, error in rule_errors(repository, memory):
        if error.message not in known:
            raise error
    for written in set(memory.triggers).difference(before.triggers if before else ()):
        _refuse_needs_for_a_command(memory, Trigger.parse(written))


def _refuse_needs_for_a_command(memory: Memory, trigger: Trigger) -> None:
    """`needs:` reads files. With an option and no paths, it was meant for a command."""
    subject, _, companion = (part.strip() for part in trigger.pattern.partition(NEEDS))
    is_for_files = memory.places or any(one.startswith("+ ") for one in memory.against)
    if trigger.type == "needs" and re.match(r"--?[A-Za-z]", companion) and not is_for_files:
        working = readable(str(Trigger("command", subject, unless=companion)))
        raise EngramError(
            f"the trigger {clip(str(trigger), 60)!r} reads files, and never fires on a command",
            hint=f"Write {working}. For the lines of a script, give the memory paths.",
        )


def rule_errors(repository: Repository, memory: Memory) -> Iterator[tuple[str, EngramError]]:
    """Yield (field, error) for each invalid trigger, retry condition or example."""
    for written in memory.triggers:
        if error := _trigger_error(repository, memory, written):
            yield "triggers", error
    for written in memory.retry_when:
        if error := _condition_error(written):
            yield "retry_when", error
    for field in ("against", "fine"):
        for example in getattr(memory, field):
            if example in ("$", "+", "-"):
                message = f"the {field} example {example!r} has nothing after its sign"
                yield field, EngramError(message, hint=_EXAMPLE_FORMS)
    for example in memory.fine:
        if example in memory.against:
            message = f"the example {clip(example, 60)!r} is both against and fine"
            hint = "Keep one. `engram edit REF --drop EXAMPLE --fine EXAMPLE` moves it."
            yield "fine", EngramError(message, hint=hint)


def _condition_error(written: str) -> EngramError | None:
    from engram_py.recall.retry.checker import checkable

    try:
        checkable(written)
    except EngramError as error:
        return error
    return None


def _trigger_error(repository: Repository, memory: Memory, written: str) -> EngramError | None:
    trigger = Trigger.parse(written)
    if is_mapping(written) and not trigger.type:
        fault, hint = mapping_fault(json.loads(written)), _MAPPING_FORM
    elif trigger.type not in TRIGGER_TYPES or not trigger.pattern:
        message = f"the trigger {clip(written, 16)!r} has no type, or nothing after it"
        return EngramError(
            message, hint=f"Start it with one of: {', '.join(f'{t}:' for t in TRIGGER_TYPES)}"
        )
    elif trigger.type == "needs":
        subject, _, companion = trigger.pattern.partition(NEEDS)
        fault = (
            "" if subject.strip() and companion.strip() else f"needs text on both sides of {NEEDS}"
        )
        hint = f"Write it like `needs:func Test {NEEDS} t.Parallel()`."
    elif fault := _condition_fault(trigger):
        hint = "Take that condition out, or choose another subject."
    elif fault := _regex_fault(trigger):
        hint = "Write one of Python's, for a single line. In YAML, put it in single quotes."
    else:
        fault, hint = _code_fault(repository, memory, trigger), _WHOLE_CODE
    return (
        EngramError(f"the trigger {clip(readable(written), 80)} {fault}", hint=hint)
        if fault
        else None
    )


def _condition_fault(trigger: Trigger) -> str:
    idle = _IDLE_CONDITIONS.get(trigger.type, ())
    for key, (field, _) in CONDITIONS.items():
        if key in idle and getattr(trigger, field) != Trigger._field_defaults[field]:
            return f"has `{key}`, which means nothing for `{trigger.type}`"
    return (
        "has `within` without `needs`" if trigger.within is not None and not trigger.needs else ""
    )


def _regex_fault(trigger: Trigger) -> str:
    subject = trigger.pattern if trigger.type == "regex" else ""
    for pattern in filter(None, (subject, trigger.unless, trigger.needs)):
        try:
            with warnings.catch_warnings(action="ignore"):
                re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            return f"has a malformed regular expression: {error}"
        if any("\n" in choice[0] and not choice[1:] for choice in required_literals(pattern)):
            return "asks for a line break, and is tried on one line at a time"
        if not pattern.replace("\t", " ").isprintable():
            return "holds a control character, which a lone backslash may have made"
    return ""


def _code_fault(repository: Repository, memory: Memory, trigger: Trigger) -> str:
    """Return a `code:` pattern's fault, if it fails in every language of the memory's files."""
    if trigger.type != "code":
        return ""
    if _has_open_bracket(trigger.code_pattern):
        return "has a bracket without its pair"
    from engram_py.guard.backtest.files import one_per_language, tree_files
    from engram_py.guard.rules import structure

    languages = one_per_language(memory, tree_files(repository))
    if not languages and trigger.is_rule:
        languages = dict.fromkeys(structure.LANGUAGES, "")
    faults = [structure.fault_in(trigger, language) for language in languages]
    return faults[0] if faults and all(faults) else ""


def _has_open_bracket(pattern: str) -> bool:
    """ast-grep takes such a pattern without complaint, and then matches nothing."""
    code = re.sub(r"""'[^']*'|"[^"]*\"""", "", pattern)
    return any(
        code.count(opening) != code.count(closing) for opening, closing in ("()", "[]", "{}")
    )
