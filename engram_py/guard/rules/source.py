"""One version of a file, with what rules ask about it. Each answer is worked out once."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from engram_py.text.globs import composed

_PROSE_FILES = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".txt")
_CODE_SPAN = r"(?<!`)(`++).{1,2000}?(?<!`)\1(?!`)"
# Pygments reads a few hundred kilobytes a second, so a large file is read in parts, as needed.
_LEXED_WHOLE, _PART_LINES = 100_000, 200
_BLOCK_GOES_ON = (")", "]", "}", "{")

# The start and the end of something in a text.
Span = tuple[int, int]


class Source:
    """A file's path and text. Lines count from 0."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self._holders: dict[str, int] = {}
        self._comments: dict[int, list[Span]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def folded(self) -> str:
        return composed(self.text).lower()

    def lines_holding(self, required: Iterable[Sequence[str]]) -> Sequence[int]:
        """Return at least the lines that hold one text of each choice, in lower case."""
        rarest, fewest = None, len(self.text) + 1
        for choice in sorted(required, key=lambda choice: -len(choice[0])):
            if (count := sum(map(self._count, choice))) < fewest:
                rarest, fewest = choice, count
            if not fewest:
                return []
        if rarest is None:
            return range(len(self.lines))
        return sorted({line for text in rarest for line in self._lines_with(text)})

    def _count(self, text: str) -> int:
        if text not in self._holders:
            self._holders[text] = self.folded.count(text)
        return self._holders[text]

    def _lines_with(self, text: str) -> Iterator[int]:
        place = self.folded.find(text)
        while place >= 0:
            following = bisect_right(self._folded_starts, place)
            yield following - 1
            place = self.folded.find(text, self._folded_starts[following])

    @cached_property
    def _folded_starts(self) -> list[int]:
        return _starts(self.folded.split("\n"))

    @cached_property
    def _starts(self) -> list[int]:
        return _starts(self.lines)

    def block_end(self, line: int) -> int:
        """Return the last line of the block that this one opens, by indentation."""
        depth, end = _indentation(self.lines[line]), line
        for number in range(line + 1, len(self.lines)):
            text = self.lines[number]
            if not text.strip():
                continue
            goes_on = _indentation(text) == depth and text.lstrip().startswith(_BLOCK_GOES_ON)
            if _indentation(text) <= depth and not goes_on:
                break
            end = number
        return end

    def is_in(self, region: str, line: int, column: int) -> bool:
        if self.path.lower().endswith(_PROSE_FILES):
            return region in self._regions_of_prose(line, column)
        if region in ("prose", "fences"):
            return False
        return self.is_comment(line, column) == (region == "comments")

    def _regions_of_prose(self, line: int, column: int) -> tuple[str, ...]:
        if self._fenced[line]:
            return "fences", "code"
        spans = (found.span() for found in re.finditer(_CODE_SPAN, self.lines[line]))
        if any(start <= column < end for start, end in spans):
            return ("code",)
        offset = self._starts[line] + column
        is_comment = self.text.rfind("<!--", 0, offset + 4) > self.text.rfind("-->", 0, offset)
        return ("comments",) if is_comment else ("prose",)

    @cached_property
    def _fenced(self) -> list[bool]:
        from engram_py.text.markdown import fenced_lines

        return [is_fenced for _, is_fenced in fenced_lines(self.text)]

    @cached_property
    def lexer(self) -> Any:
        """None for a language that Pygments does not know."""
        from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
        from pygments.util import ClassNotFound

        name = self.path.rpartition("/")[2].replace(".ipynb", ".py")
        if lexer := find_lexer_class_for_filename(name):
            return lexer()
        try:
            return get_lexer_by_name(self.interpreter)
        except ClassNotFound:
            return None

    @property
    def interpreter(self) -> str:
        """The program that a first line of `#!` names, without its version."""
        named = re.match(r"#!\S*/(?:env +)?([a-z]+)", self.text[:200])
        return named[1] if named else ""

    def is_comment(self, line: int, column: int) -> bool:
        """Whether the position is in a comment or docstring. False in an unknown language."""
        if not self.lexer:
            return False
        part = bisect_right(self._parts, line) - 1
        if part not in self._comments:
            self._comments[part] = list(self._comments_in(part))
        offset = self._starts[line] + column
        spans = self._comments[part]
        last = bisect_right(spans, (offset, len(self.text))) - 1
        return last >= 0 and offset < spans[last][1]

    @cached_property
    def _parts(self) -> list[int]:
        """The first line of each part to lex, then the end. Parts rarely begin inside a comment."""
        parts = [0]
        for number, text in enumerate(self.lines if len(self.text) > _LEXED_WHOLE else ()):
            is_outermost = text[:1].isalpha() and text.rstrip()[-1] in ":;{)"
            if number - parts[-1] >= _PART_LINES and is_outermost:
                parts.append(number)
        return [*parts, len(self.lines)]

    def _comments_in(self, part: int) -> Iterator[Span]:
        from pygments.token import Comment, String

        start, end = (self._starts[line] for line in self._parts[part : part + 2])
        for offset, kind, text in self.lexer.get_tokens_unprocessed(self.text[start:end] + "\n"):
            is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile
            if (kind in Comment and not is_directive) or kind in String.Doc:
                yield start + offset, start + offset + len(text)


def _starts(lines: list[str]) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in lines)]


def _indentation(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
