"""Warnings about a memory that is valid, and may not do what its author expects."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.prose import safe_ways
from engram_py.model.remedy import engram
from engram_py.model.sides import BANNED, spans
from engram_py.model.triggers import SCOPED_TYPES, Trigger, readable
from engram_py.store.sparse import is_left_out
from engram_py.text.globs import fixed_part
from engram_py.text.lines import clip, counted

if TYPE_CHECKING:
    from engram_py.guard.backtest.reach import Reach, Rule

# The kinds that say what not to do.
_GUARDED_KINDS = ("decision", "constraint", "rejection", "attempt", "trap")
_GUARD_FLAGS = {
    "triggers": "--trigger RULE",
    "paths": "--paths A,B",
    "against": "--against EXAMPLE",
    "fine": "--fine EXAMPLE",
}

_REGEX_SIGNS = ("\\(", "\\.", "\\s", "\\b", "\\w", "\\d", "(.*)", ".+")
_VERSION = r"[<>=~^@:]\s*v?\d"
_BRACKETS = r"\[([^\]]+)\]"
# Ranges and punctuation, or one letter in both cases.
_MEANT_AS_SET = r"(?:\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z]|[\W_])+|([A-Za-z])(?!\1)(?i:\1)"
_SIGN_WITHOUT_SPACE = r"[$+-][A-Za-z_]"


def advice(repository: Repository, entry: Entry, replaced: Sequence[Entry]) -> Iterator[str]:
    memory = entry.memory
    if entry.status == "expired" and memory.kind != "change":
        yield f"it expired on {entry.expires}, so it is hidden already."
    if memory.expires and memory.status == "frozen":
        yield "a frozen memory does not expire until it is unfrozen."
    yield from rule_advice(repository, memory)
    for older in replaced:
        if memory.kind == "handoff" and older.memory.author not in ("", memory.author):
            yield (
                f"it replaces {clip(older.memory.author, 40)}'s handoff on this branch, "
                f'#{older.id}: "{clip(older.memory.next or older.title, 100)}".'
            )
        lost = [n for n in _GUARD_FLAGS if getattr(older.memory, n) and not getattr(memory, n)]
        if lost and memory.kind not in ("handoff", "change"):
            flags = " ".join(_GUARD_FLAGS[name] for name in lost)
            yield (
                f"#{older.id} had {' and '.join(lost)}, and this has none. If they still apply, "
                f"give them with `engram edit {entry.id} {flags}`."
            )


def request_for_rules(entry: Entry) -> str | None:
    memory = entry.memory
    if memory.triggers or memory.against or memory.kind not in _GUARDED_KINDS or not entry.in_force:
        return None
    command = f"engram edit {entry.id} --trigger RULE --against EXAMPLE --fine EXAMPLE"
    if entry.is_frozen:
        return f"it is frozen without rules for guard. A person can add them: {command} --unfreeze"
    return f"give guard rules for it: {command}"


def lacks_rules(entry: Entry) -> bool:
    """Frozen memories do not count, since an agent may not edit them."""
    return not entry.is_frozen and bool(request_for_rules(entry))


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


def try_new(repository: Repository, memories: Sequence[Memory]) -> list[list[str]]:
    """Return each memory's warnings from testing its triggers on examples, tree and history."""
    if not (with_triggers := [memory for memory in memories if memory.triggers]):
        return [[] for _ in memories]
    from engram_py.guard.backtest.reach import reaches

    reach = reaches(repository, with_triggers)
    return [
        [
            *_example_warnings(repository, memory),
            *safe_way_warnings(repository, memory),
            *_reach_warnings(memory, reach),
        ]
        if memory.triggers
        else []
        for memory in memories
    ]


def try_edited(repository: Repository, before: Memory, after: Memory) -> list[str]:
    """Return warnings about an edit. An unchanged trigger is not tested on the tree again."""
    from engram_py.guard.backtest.reach import reaches

    known = before.triggers if before.paths == after.paths else ()
    fresh = after._replace(triggers=tuple(t for t in after.triggers if t not in known))
    warnings: list[str] = []
    if after.triggers and (
        fresh.triggers or (after.fine, after.against) != (before.fine, before.against)
    ):
        warnings += _example_warnings(repository, after)
    if fresh.triggers or after.instead != before.instead:
        warnings += safe_way_warnings(repository, after)
    if fresh.triggers:
        warnings += _reach_warnings(fresh, reaches(repository, [fresh]))
    return warnings


def _example_warnings(repository: Repository, memory: Memory) -> Iterator[str]:
    from engram_py.guard.backtest.examples import Examples

    replace = engram("edit", memory.id, "--drop", "RULE", "--trigger", "NARROWER")
    for field, example, reason in Examples(repository, memory).failures():
        opening = f'the {field} example "{clip(example, 60)}"'
        if field == "fine":
            fault = reason.removeprefix("it ")
            yield f"{opening} {fault}, which no example quiets. Replace it: {replace}."
        else:
            add = engram("edit", memory.id, "--trigger", "RULE")
            yield f"{opening} does not fire: {reason}. Add a trigger that covers it: {add}."


def safe_way_warnings(repository: Repository, memory: Memory) -> Iterator[str]:
    """Warn of command triggers that fire on the memory's own safe way.

    Only commands are tried: as a line of code, "use X, not Y" would fire a rule against Y.
    """
    from engram_py.guard.backtest.examples import Examples

    commands = tuple(
        t
        for t in memory.triggers
        if Trigger.parse(t).type == "command" and not Trigger.parse(t).after
    )
    examples = Examples(repository, memory._replace(triggers=commands))
    # A safe way may also name what to avoid, as in "never run `cargo update`".
    said = spans(memory._replace(title="", body=memory.instead, instead=""), "active")
    avoided = " ".join(span.text for span in said if span.side == BANNED)
    ways = [w for w in safe_ways(memory) if w[0] == "$" and f"`{w[2:]}`" not in avoided]
    for trigger in dict.fromkeys(t for way in ways for t in examples.triggers_fired(way)):
        yield (
            f"{readable(trigger)} fires on the safe way too, so guard would stop that. Narrow it, "
            "as with {command: COMMAND, unless: REGEX}."
        )


def _reach_warnings(memory: Memory, found: "dict[Rule, Reach]") -> Iterator[str]:
    for trigger in memory.triggers:
        if Trigger.parse(trigger).remind:
            continue
        reach = found[memory, trigger]
        facts = []
        if reach.fills_tree:
            count = str(reach.lines) if reach.is_whole else f"at least {reach.lines}"
            facts.append(f"already matches {count} lines in {counted(reach.files, 'file')}")
        if reach.fills_history:
            facts.append(
                f"would have stopped {reach.commits} of {reach.commits_tested} recent commits"
            )
        if facts:
            yield (
                f"{readable(trigger)} {' and '.join(facts)}. "
                "If that is ordinary work, narrow the trigger "
                f"or its paths; `engram backtest {memory.id}` lists the matches."
            )
