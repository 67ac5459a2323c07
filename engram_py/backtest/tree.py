"""The lines of the working tree that would fire a trigger, if they were added today."""

from collections.abc import Iterable, Iterator, Sequence

from engram_py.actions.action import Edit
from engram_py.actions.gather import present_text
from engram_py.backtest.results import MatchingLine
from engram_py.git.repository import Repository
from engram_py.guard.rules.firing import Unchecked
from engram_py.guard.rules.matcher import match
from engram_py.model.memory import Memory
from engram_py.model.paths import in_scope
from engram_py.model.text import one_line
from engram_py.model.triggers import EDIT_TYPES, Trigger
from engram_py.recall.resume.written import STAMP_OPENING

_LINE_WIDTH, _MOST_LINES = 200, 20_000


def line_triggers(memory: Memory) -> tuple[str, ...]:
    """Those that a line can fire. The others speak of an act, which no line of a file shows."""
    parsed = {written: Trigger.parse(written) for written in memory.triggers}
    return tuple(
        written
        for written, trigger in parsed.items()
        if trigger.type in EDIT_TYPES and trigger.type != "edit" and not trigger.takes_away
    )


def matching_lines(
    repository: Repository, memories: Sequence[Memory], paths: Iterable[str]
) -> tuple[list[tuple[Memory, MatchingLine]], list[Unchecked]]:
    """A line is given once for a memory, with the first of its triggers that it fires."""
    narrowed = {memory._replace(triggers=line_triggers(memory)): memory for memory in memories}
    # A package is forbidden everywhere.
    scopes = {
        () if any("package" in trigger for trigger in memory.triggers) else memory.paths
        for memory in narrowed
        if memory.triggers
    }

    def as_new_files() -> Iterator[Edit]:
        for path in paths:
            text = present_text(repository, path) if any(in_scope(s, path) for s in scopes) else ""
            # A saved briefing quotes the rules.
            if text and "\0" not in text and not text.startswith(STAMP_OPENING):
                yield Edit(path, text)

    found = match(repository, narrowed, as_new_files(), most=_MOST_LINES)
    lines: dict[tuple[str, int, str], tuple[Memory, MatchingLine]] = {}
    for memory, trigger, path, number, text, allowance in found.firings:
        if not allowance:
            line = MatchingLine(trigger, path, number, one_line(text, _LINE_WIDTH))
            lines.setdefault((path, number, memory.file_path), (narrowed[memory], line))
    return [lines[place] for place in sorted(lines)], found.unchecked
