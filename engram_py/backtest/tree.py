"""The lines of the working tree that would fire a trigger, if they were added today."""

import re
from collections.abc import Iterable, Iterator, Sequence

from engram_py.backtest.results import MatchingLine
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Edit, source_text, squeezed
from engram_py.guard.facts.gather import Facts, present_text
from engram_py.guard.rules.triggers import firings
from engram_py.model.memory import Memory
from engram_py.model.text import one_line
from engram_py.model.triggers import Trigger
from engram_py.recall.resume.written import STAMP_OPENING

# The other types speak of an act, which no line of a file shows.
_LINE_TYPES = ("text", "needs", "code", "package")
_LINE_WIDTH = 200


def clues(memory: Memory) -> dict[str, str]:
    """For each trigger that a line can fire, letters that its file must hold. May be ''."""
    found = {}
    for written in memory.triggers:
        trigger = Trigger.parse(written)
        if trigger.type == "code":
            without_variables = re.sub(r"\$+[A-Z_0-9]*", " ", trigger.pattern)
            found[written] = Trigger("text", without_variables).clue
        elif trigger.type in _LINE_TYPES:
            # What follows an escaped bracket is plain text.
            found[written] = trigger._replace(pattern=trigger.pattern.replace("[[]", " ")).clue
    return found


def matching_lines(
    repository: Repository, memories: Sequence[Memory], paths: Iterable[str]
) -> Iterator[tuple[Memory, MatchingLine]]:
    sought = [(memory, *pair) for memory in memories for pair in clues(memory).items()]
    for path in paths if sought else ():
        text = present_text(repository, path)
        # A saved briefing quotes the rules.
        if "\0" in text or text.startswith(STAMP_OPENING):
            continue
        lowered = text.lower()
        for memory, trigger, clue in sought:
            if clue in lowered:
                alone = memory._replace(triggers=(trigger,))
                for number, line in _lines_firing(repository, alone, clue, path, text):
                    yield memory, MatchingLine(trigger, path, number, one_line(line, _LINE_WIDTH))


def _lines_firing(
    repository: Repository, memory: Memory, clue: str, path: str, text: str
) -> list[tuple[int, str]]:
    """`memory` has one trigger."""
    text = source_text(path, text)
    edit = Edit(path, text, before="", after=text)
    if Trigger.parse(memory.triggers[0]).type == "package":
        # A package is known by its file, so each line is asked about in turn.
        if not _brings_in(repository, memory, edit):
            return []
        lines = enumerate(text.split("\n"), 1)
        suspects = [(number, line) for number, line in lines if clue in line.lower()]
        alone = [s for s in suspects if _brings_in(repository, memory, Edit(path, s[1]))]
        return alone or suspects[:1]
    fired = [squeezed(f.line) for f in firings(memory, Facts(repository, edits=[edit]))]
    return _located(fired, text.split("\n")) if fired else []


def _brings_in(repository: Repository, memory: Memory, edit: Edit) -> bool:
    return any(firings(memory, Facts(repository, edits=[edit])))


def _located(fired: list[str], lines: list[str]) -> list[tuple[int, str]]:
    """What fired is a whole line, a part of one, or a statement continued over several."""
    said = [squeezed(line) for line in lines]
    wanted = set(fired)
    numbers = {number for number, line in enumerate(said) if line in wanted}
    for part in wanted.difference(said):
        holding = [n for n, line in enumerate(said) if part in line]
        opening = [n for n, s in enumerate(said) if s.endswith("\\") and part.startswith(s[:-1])]
        numbers.update(holding or opening[:1] or [0])
    return [(number + 1, lines[number]) for number in sorted(numbers)]
