"""The lines of the working tree that would fire a trigger, if they were added today."""

from collections.abc import Iterable, Iterator, Sequence

from engram_py.backtest.results import MatchingLine
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Edit, source_text
from engram_py.guard.facts.gather import Facts, present_text
from engram_py.guard.rules import structure
from engram_py.guard.rules.patterns import folded, lines_with, package_clue
from engram_py.guard.rules.triggers import firings
from engram_py.guard.rules.watch import LONGEST_LINE, Watch
from engram_py.model.memory import Memory
from engram_py.model.text import one_line
from engram_py.model.triggers import Trigger
from engram_py.recall.resume.written import STAMP_OPENING

# With `code:` and `package:`. The other types speak of an act, which no line of a file shows.
_LINE_TYPES = ("text", "needs")
_LINE_WIDTH = 200


def clues(memory: Memory) -> dict[str, str]:
    """For each trigger that a line can fire, letters that its file must hold. May be ''."""
    found = {}
    for written in memory.triggers:
        trigger = Trigger.parse(written)
        if trigger.type == "code":
            found[written] = trigger.clue
        elif trigger.type == "package":
            found[written] = package_clue(trigger.pattern)
        elif trigger.type in _LINE_TYPES:
            # What follows an escaped bracket is plain text.
            found[written] = trigger._replace(pattern=trigger.pattern.replace("[[]", " ")).clue
    return found


def matching_lines(
    repository: Repository, memories: Sequence[Memory], paths: Iterable[str]
) -> Iterator[tuple[Memory, MatchingLine]]:
    """A line is given once for a memory, with the first of its triggers that it fires."""
    sought = [
        (Watch(memory, trigger, repository), clue)
        for memory in memories
        for trigger, clue in clues(memory).items()
    ]
    for path in paths:
        applying = [(watch, clue) for watch, clue in sought if watch.applies_to(path)]
        text = present_text(repository, path) if applying else ""
        # A saved briefing quotes the rules.
        if not text or "\0" in text or text.startswith(STAMP_OPENING):
            continue
        text = source_text(path, text)
        found: dict[tuple[Memory, int], MatchingLine] = {}
        for watch, clue in applying:
            if clue in folded(text):
                for number, line in _lines_firing(repository, watch, clue, path, text):
                    match = MatchingLine(watch.written, path, number, one_line(line, _LINE_WIDTH))
                    found.setdefault((watch.memory, number), match)
        for memory, number in sorted(found, key=lambda place: place[1]):
            yield memory, found[memory, number]


def _lines_firing(
    repository: Repository, watch: Watch, clue: str, path: str, text: str
) -> list[tuple[int, str]]:
    type_, pattern = watch.trigger
    if type_ == "code":
        if not structure.may_match(pattern, path, text):
            return []
        lines = text.split("\n")
        return [(m.line, lines[m.line - 1]) for m in structure.matches_in(pattern, path, text)]
    if type_ == "text":
        return _located(lines_with(pattern, text), text)
    memory = watch.memory._replace(triggers=(watch.written,))
    edit = Edit(path, text, before="", after=text)
    if type_ == "package":
        # A package is known by its file, so each line is asked about in turn.
        if not _brings_in(repository, memory, edit):
            return []
        suspects = [(n, line) for n, line in enumerate(text.split("\n"), 1) if clue in line.lower()]
        alone = [s for s in suspects if _brings_in(repository, memory, Edit(path, s[1]))]
        return alone or suspects[:1]
    return _located([f.line for f in firings(memory, Facts(repository, edits=[edit]))], text)


def _brings_in(repository: Repository, memory: Memory, edit: Edit) -> bool:
    return any(firings(memory, Facts(repository, edits=[edit])))


def _located(fired: list[str], text: str) -> list[tuple[int, str]]:
    """A firing quotes its line as written, cut if it is long."""
    wanted = {line[:LONGEST_LINE] for line in fired}
    lines = text.split("\n") if wanted else []
    return [(n, line) for n, line in enumerate(lines, 1) if line[:LONGEST_LINE] in wanted]
