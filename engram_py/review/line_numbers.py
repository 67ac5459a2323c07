"""Finding the line of a changed file on which a trigger fired."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.guard.facts.commits import is_small, pieces
from engram_py.guard.rules.triggers import Firing
from engram_py.model.finding import Finding
from engram_py.model.triggers import Trigger


def with_line_numbers(
    objects: Objects, code: list[FileChange], found: list[tuple[Finding, Firing]]
) -> Iterator[Finding]:
    """The changed line that holds what fired, or else its clue, or else the first changed line."""
    files = {file.path: file for file in code}
    by_file = defaultdict(list)
    for finding, firing in found:
        by_file[finding.file_path].append((finding, firing))
    for path, located in by_file.items():
        wanted = [(f.line.strip().lower(), Trigger.parse(f.trigger).clue, "") for _, f in located]
        sought = {text for texts in wanted for text in texts}
        numbers = _first_holding(objects, files[path], sought) if path in files else {}
        for (finding, _), texts in zip(located, wanted, strict=True):
            line = next((numbers[text] for text in texts if text in numbers), 1)
            yield finding._replace(line=line)


def _first_holding(objects: Objects, file: FileChange, sought: set[str]) -> dict[str, int]:
    """A line has changed if it did not follow the same line before, which tells copies apart."""
    before = "".join(pieces(objects, file.old_blob)) if is_small(objects, file) else ""
    known = set(pairwise(["", *before.lower().split("\n")])) if before else set()
    numbers: dict[str, int] = {}
    start = 1
    for piece in map(str.lower, pieces(objects, file.new_blob)):
        if present := [text for text in sought - numbers.keys() if text in piece]:
            pairs = enumerate(pairwise(["", *piece.split("\n")]), start)
            changed = [(number, pair[1]) for number, pair in pairs if pair not in known]
            for text in present:
                if number := next((n for n, line in changed if text in line), 0):
                    numbers[text] = number
        start += piece.count("\n")
    return numbers
