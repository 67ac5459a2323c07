"""Testing rules as they are written."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from engram_py.git.repository import Repository
from engram_py.model.memory import Memory
from engram_py.model.prose import safe_ways
from engram_py.model.remedy import engram
from engram_py.model.text import clip, counted
from engram_py.model.triggers import Trigger, readable

# The backtest brings guard with it, so it is imported only once there is a trigger to try.
if TYPE_CHECKING:
    from engram_py.backtest.quick import Reach, Rule


def try_new(repository: Repository, memories: Sequence[Memory]) -> list[list[str]]:
    """Warnings for each."""
    if not (with_triggers := [memory for memory in memories if memory.triggers]):
        return [[] for _ in memories]
    from engram_py.backtest.quick import reaches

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
    """Warnings. A trigger that stays as it was is not tried on the tree again."""
    from engram_py.backtest.quick import reaches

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


def safe_way_warnings(repository: Repository, memory: Memory) -> Iterator[str]:
    """Only commands are tried: as a line of code, "use X, not Y" would fire a rule against Y."""
    from engram_py.backtest.examples import Examples

    commands = tuple(
        t
        for t in memory.triggers
        if Trigger.parse(t).type == "command" and not Trigger.parse(t).after
    )
    examples = Examples(repository, memory._replace(triggers=commands))
    for trigger in dict.fromkeys(
        t for way in safe_ways(memory) if way[0] == "$" for t in examples.triggers_fired(way)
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
