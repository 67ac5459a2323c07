"""The lines of one version of a file that go against one trigger."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from engram_py.guard.rules.patterns import holds_text, names_package, package_clue, text_literals
from engram_py.guard.rules.regexes import Regexes
from engram_py.guard.rules.source import Source, Span
from engram_py.model.triggers import NEEDS, Trigger
from engram_py.text.regex_literals import required_literals

# In lines, either way.
_LONGEST_STATEMENT = 50


class Scan:
    """One trigger's matches in one text. Lines count from 0; a timeout raises Unreadable."""

    def __init__(self, trigger: Trigger, source: Source, regexes: Regexes) -> None:
        self._trigger, self.source, self._regexes = trigger, source, regexes
        # Why a line that `lines` gave could not be read, and so may or may not match.
        self.doubts: dict[int, str] = {}
        # By line, the column at which the pattern matched.
        self.columns: dict[int, int] = {}

    def lines(self) -> Iterator[int]:
        """Yield each matching line once, as it is found."""
        seen = set()
        for line, spans in self._subject():
            if line not in seen and self._meets_conditions(line, spans):
                seen.add(line)
                yield line

    @cached_property
    def all(self) -> set[int]:
        return set(self.lines())

    def _subject(self) -> Iterator[tuple[int, list[Span]]]:
        trigger, source = self._trigger, self.source
        if trigger.type == "regex":
            yield from self._matching(trigger.pattern)
        elif trigger.type == "code":
            from engram_py.guard.rules.structure import matching_lines

            for line, doubt in matching_lines(trigger, source):
                self.doubts |= {line: doubt} if doubt else {}
                yield line, [(0, len(source.lines[line]))]
        elif trigger.type == "package":
            yield from self._declaring()
        elif trigger.type == "needs":
            subject = trigger.pattern.partition(NEEDS)[0]
            yield from self.holding(subject[:-1] if subject.endswith("  ") else subject.rstrip())
        else:
            yield from self.holding(trigger.pattern)

    def _matching(self, pattern: str) -> Iterator[tuple[int, list[Span]]]:
        likely = self.source.lines_holding(required_literals(pattern))
        return self._regexes.spans(pattern, self.source.lines, likely)

    def holding(self, pattern: str) -> Iterator[tuple[int, list[Span]]]:
        """Yield the lines with the pattern. Lines joined by backslashes count as the first."""
        lines, literals = self.source.lines, text_literals(pattern)
        for line in self.source.lines_holding([literal] for literal in literals):
            if holds_text(pattern, lines[line]):
                yield line, _places(literals[0] if literals else "", lines[line])
                continue
            first = last = line
            while first and lines[first - 1].endswith("\\") and line - first < _LONGEST_STATEMENT:
                first -= 1
            while (
                last + 1 < len(lines)
                and lines[last].endswith("\\")
                and last - line < _LONGEST_STATEMENT
            ):
                last += 1
            parts = [part.removesuffix("\\") for part in lines[first : last + 1]]
            is_whole_there = parts[1:] and holds_text(pattern, " ".join(parts))
            if is_whole_there and not any(holds_text(pattern, part) for part in parts):
                yield first, [(0, len(lines[first]))]

    def _declaring(self) -> Iterator[tuple[int, list[Span]]]:
        pattern, source = self._trigger.pattern, self.source
        clue = package_clue(pattern)
        lines = source.lines_holding([[clue]] if clue else [])
        if not lines or not self.declared:
            return
        from engram_py.actions.packages import declarations

        # `declared` covers the whole file, so check each line to locate the declaration.
        alone = (
            line
            for line in lines
            if any(
                names_package(pattern, name)
                for name, _ in declarations(source.path, source.lines[line])
            )
        )
        for line in list(alone) or lines:
            yield line, _places(clue, source.lines[line])

    @cached_property
    def declared(self) -> list[str]:
        """For a `package` trigger: each import, entry or argument that brings the package in."""
        pattern, source = self._trigger.pattern, self.source
        clue = package_clue(pattern)
        if clue not in source.folded:
            return []
        from engram_py.actions.packages import declarations

        found = declarations(source.path, source.text, clue)
        return [written for name, written in found if names_package(pattern, name)]

    def _meets_conditions(self, line: int, spans: list[Span]) -> bool:
        trigger, source = self._trigger, self.source
        if trigger.unless and self._regexes.finds(trigger.unless, source.lines[line]):
            return False
        if trigger.needs and self._has_what_it_needs(line):
            return False
        text = source.lines[line]
        for start, end in spans:
            column = min(end - len(text[start:end].lstrip()), max(0, len(text) - 1))
            self.columns[line] = column
            if not trigger.region or source.is_in(trigger.region, line, column):
                return True
        return False

    def _has_what_it_needs(self, line: int) -> bool:
        reach = self._trigger.within
        if not self._needed:
            return False
        if reach is None:
            return any_between(self._needed, line, self.source.block_end(line))
        return any_between(self._needed, line - reach, line + reach)

    @cached_property
    def _needed(self) -> list[int]:
        return [line for line, _ in self._matching(self._trigger.needs)]


def any_between(lines: Sequence[int], first: int, last: int) -> bool:
    """Whether any of the sorted `lines` lies between `first` and `last`, inclusive."""
    at = bisect_left(lines, first)
    return at < len(lines) and lines[at] <= last


def _places(literal: str, line: str) -> list[Span]:
    lowered, found, at = line.lower(), [], -1
    while literal and (at := lowered.find(literal, at + 1)) >= 0:
        found.append((at, at + len(literal)))
    return found or [(0, len(line))]
