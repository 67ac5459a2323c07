"""Testing rules as they are written, and the triggers that might be suggested."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from engram_py.git.repository import Repository
from engram_py.model.memory import Memory
from engram_py.model.paths import covers
from engram_py.model.remedy import engram
from engram_py.model.text import clip, counted
from engram_py.model.triggers import Trigger, readable
from engram_py.record.suggestions import candidates, remedies, safe_commands

# The backtest brings guard with it, so it is imported only once there is a trigger to try.
if TYPE_CHECKING:
    from engram_py.backtest.quick import Reach, Rule

_MOST_SUGGESTED = 3
# In commits. Names are cheap to read, so this looks further back than a test of lines can.
_LONG_HISTORY, _OFTEN = 200, 3


class Trial(NamedTuple):
    warnings: list[str]
    suggested_triggers: list[str]


def try_new(repository: Repository, memories: Sequence[Memory]) -> list[Trial]:
    """A memory without triggers is tried with those that its text suggests."""
    start = time.monotonic()
    by_examples = {
        m: [*_example_warnings(repository, m), *_safe_way_warnings(repository, m)]
        for m in memories
        if m.triggers
    }
    proposed = {m: _with_candidates(repository, m) for m in memories if not m.triggers}
    if not any(memory.triggers for memory in (*memories, *proposed.values())):
        return [Trial([], []) for _ in memories]
    from engram_py.backtest.quick import reaches

    reach = reaches(repository, list(by_examples), list(proposed.values()), start)
    trials = []
    for memory in memories:
        if memory.triggers:
            trials.append(Trial([*by_examples[memory], *_reach_warnings(memory, reach)], []))
        else:
            with_triggers = proposed[memory]
            passing = [
                trigger
                for trigger in with_triggers.triggers
                if _passes(reach[with_triggers, trigger])
            ]
            trials.append(Trial([], passing[:_MOST_SUGGESTED]))
    return trials


def try_edited(repository: Repository, before: Memory, after: Memory) -> list[str]:
    """Warnings. A trigger that stays as it was is not tried on the tree again."""
    from engram_py.backtest.quick import reaches

    start = time.monotonic()
    known = before.triggers if before.paths == after.paths else ()
    fresh = after._replace(triggers=tuple(t for t in after.triggers if t not in known))
    warnings: list[str] = []
    if after.triggers and (
        fresh.triggers or (after.fine, after.against) != (before.fine, before.against)
    ):
        warnings += _example_warnings(repository, after)
    if fresh.triggers or after.instead != before.instead:
        warnings += _safe_way_warnings(repository, after)
    if fresh.triggers:
        warnings += _reach_warnings(fresh, reaches(repository, [fresh], [], start))
    return warnings


def passing_triggers(repository: Repository, memories: Sequence[Memory]) -> list[tuple[str, ...]]:
    """For each memory, the triggers that pass. It has no time limit, so the answer never varies."""
    from engram_py.backtest.quick import reaches

    with_triggers = [_without_too_wide(repository, memory) for memory in memories]
    reach = reaches(
        repository, [], [memory for memory in with_triggers if memory.triggers], math.inf
    )
    often_edited = _often_edited(
        repository, {trigger for memory in with_triggers for trigger in memory.triggers}
    )
    return [
        tuple(t for t in memory.triggers if _passes(reach[memory, t]) and t not in often_edited)
        for memory in with_triggers
    ]


def _often_edited(repository: Repository, triggers: set[str]) -> set[str]:
    """The `edit:` triggers on files that commits do change, as they do a generated one."""
    from engram_py.backtest.history import changed_paths

    globs = {t: t.removeprefix("edit:") for t in triggers if t.startswith("edit:")}
    commits = changed_paths(repository, _LONG_HISTORY) if globs else []
    return {
        trigger
        for trigger, glob in globs.items()
        if sum(any(covers(glob, path) for path in paths) for paths in commits) >= _OFTEN
    }


def _without_too_wide(repository: Repository, memory: Memory) -> Memory:
    if not memory.triggers:
        return memory
    from engram_py.backtest.examples import Examples

    too_wide = {t for one in memory.fine for t in Examples(repository, memory).triggers_fired(one)}
    return memory._replace(triggers=tuple(t for t in memory.triggers if t not in too_wide))


def _with_candidates(repository: Repository, memory: Memory) -> Memory:
    """Without those that would forbid the safe way, or one of the `fine` examples."""
    found = candidates(memory)
    if not found:
        return memory
    with_triggers = memory._replace(triggers=tuple(found), fine=(*memory.fine, *remedies(memory)))
    return memory._replace(triggers=_without_too_wide(repository, with_triggers).triggers)


def _passes(reach: "Reach") -> bool:
    return reach.is_whole and not reach.fills_tree and not reach.fills_history


def _example_warnings(repository: Repository, memory: Memory) -> Iterator[str]:
    from engram_py.backtest.examples import Examples

    replace = engram("edit", memory.id, "--drop", "RULE", "--trigger", "NARROWER")
    for field, example, reason in Examples(repository, memory).failures():
        opening = f'the {field} example "{clip(example, 60)}"'
        if field == "fine":
            fault = reason.removeprefix("it ")
            yield f"{opening} {fault}, which no example quiets. Replace it: {replace}."
        else:
            add = engram("edit", memory.id, "--trigger", "RULE")
            yield f"{opening} does not fire: {reason}. Add a trigger that covers it: {add}."


def _safe_way_warnings(repository: Repository, memory: Memory) -> Iterator[str]:
    """Only commands are tried: as a line of code, "use X, not Y" would fire a rule against Y."""
    from engram_py.backtest.examples import Examples

    commands = tuple(
        t
        for t in memory.triggers
        if Trigger.parse(t).type == "command" and not Trigger.parse(t).after
    )
    examples = Examples(repository, memory._replace(triggers=commands))
    for trigger in dict.fromkeys(
        t for way in safe_commands(memory) for t in examples.triggers_fired(way)
    ):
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
