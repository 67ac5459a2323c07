"""Refusing triggers, examples and retry conditions that could never do what they say."""

import re
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.text import clip
from engram_py.model.triggers import NEEDS, TRIGGER_TYPES, Trigger

_WHOLE_CODE = "Write one whole expression or statement, like `code:eval($X)`, or use text:."
_EXAMPLE_FORMS = "Write a proposal, `$ command`, `+ added line` or `- removed line`."


def tidy_triggers(triggers: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(Trigger.parse(t)) if ":" in t else t for t in triggers))


def check_rules(repository: Repository, memory: Memory, before: Memory | None = None) -> None:
    """What was wrong `before` does not stand in the way of another change."""
    known = {error.message for _, error in rule_errors(repository, before)} if before else set()
    for _, error in rule_errors(repository, memory):
        if error.message not in known:
            raise error


def rule_errors(repository: Repository, memory: Memory) -> Iterator[tuple[str, EngramError]]:
    """Each with its field."""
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
    type_, pattern = Trigger.parse(written)
    if type_ not in TRIGGER_TYPES or not pattern:
        return EngramError(
            f"the trigger {clip(written, 16)!r} has no type, or nothing after it",
            hint=f"Start it with one of: {', '.join(f'{t}:' for t in TRIGGER_TYPES)}",
        )
    subject, _, companion = pattern.partition(NEEDS)
    if type_ == "needs" and not (subject.strip() and companion.strip()):
        return EngramError(
            f"the trigger {clip(written, 60)!r} needs text on both sides of {NEEDS}",
            hint=f"Write it like `needs:func Test {NEEDS} t.Parallel()`.",
        )
    if type_ == "code" and _has_open_bracket(pattern):
        message = f"the trigger {clip(written, 60)!r} has a bracket without its pair"
        return EngramError(message, hint=_WHOLE_CODE)
    if type_ == "code" and (languages := _languages_refusing(repository, memory, pattern)):
        message = f"the trigger {clip(written, 60)!r} is not one piece of {languages[0]} code"
        return EngramError(message, hint=_WHOLE_CODE)
    return None


def _has_open_bracket(pattern: str) -> bool:
    """ast-grep takes such a pattern without complaint, and then matches nothing."""
    code = re.sub(r"""'[^']*'|"[^"]*\"""", "", pattern)
    return any(
        code.count(opening) != code.count(closing) for opening, closing in ("()", "[]", "{}")
    )


def _languages_refusing(repository: Repository, memory: Memory, pattern: str) -> list[str]:
    """The languages of the memory's files, if the pattern is code in none of them."""
    from engram_py.backtest.files import one_per_language, tree_files
    from engram_py.guard.rules import structure

    if not structure.is_available():
        return []
    languages = one_per_language(memory, tree_files(repository))
    for language in languages:
        try:
            structure.matches(pattern, language, "")
        except structure.BadPattern:
            continue
        return []
    return list(languages)
