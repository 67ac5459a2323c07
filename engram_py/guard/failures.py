"""The memories that explain a failed command: by an `output:` trigger, or by quoting its error."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from engram_py.cache.index import Filter, Index
from engram_py.guard.judgement import Match
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.error_messages import Message, without_gutters
from engram_py.model.memory import Memory
from engram_py.model.prose import remedy
from engram_py.model.triggers import Trigger
from engram_py.model.verdict import Verdict
from engram_py.text.globs import composed
from engram_py.text.lines import clip

_LIVE = Filter(statuses=("active", "frozen", "disputed", "proposed"))
# Colours and cursor moves; then links and window titles.
_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\([A-Z])"
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum()).replace(b"\n", b"")
_AS_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_GLOB_PART = r"\[!?\]?[^\]]*\]|(?s:.)"
# How many characters a path, a number or a `*` may stand for.
_LONGEST_GAP = 200
_MOST_MATCHES = 5
_BY_TRIGGER = 1000.0


def explain_failure(index: Index, command: str, output: str) -> list[Match]:
    """Return the memories that match the output: by trigger first, then by longest quotation."""
    printed = _Output(output)
    found = sorted([*_triggered(index, command, printed), *_quoting(index, command, printed)])
    best = {row: (strength, basis, reason) for strength, row, basis, reason in found}
    live = index.rows(_LIVE._replace(rows=list(best))) if best else []
    rows = sorted(live, key=lambda row: -best[row][0])[:_MOST_MATCHES]
    entries = index.at(rows)
    return [_match(entries[row], *best[row]) for row in rows]


def _match(entry: Entry, strength: float, basis: str, reason: str) -> Match:
    fix = "" if entry.memory.instead else remedy(entry.memory.body)
    return Match(entry, Verdict.READ_FIRST, reason, strength, basis, fix)


def _triggered(
    index: Index, command: str, output: "_Output"
) -> Iterator[tuple[float, int, str, str]]:
    for row, _, clues, pattern in index.anchors(["trigger:output"]):
        longest = max(clues.split(), key=len, default="")
        if pattern and output.may_hold(longest) and output.fits(pattern):
            if _is_excepted(index.at([row])[row].memory, pattern, command):
                continue
            reason = f"it fires the trigger output:{pattern}"
            yield _BY_TRIGGER + len(pattern), row, "rule", reason


def _is_excepted(memory: Memory, pattern: str, command: str) -> bool:
    """Whether the failed command matches the `unless` of every trigger with this pattern."""
    from engram_py.guard.rules.regexes import Regexes, Unreadable

    triggers = [t for t in map(Trigger.parse, memory.triggers) if t[:2] == ("output", pattern)]
    try:
        return all(t.unless and Regexes().finds(t.unless, command) for t in triggers)
    except Unreadable:
        return False  # recalling it does no harm


def _quoting(
    index: Index, command: str, output: "_Output"
) -> Iterator[tuple[float, int, str, str]]:
    typed = _Output(command)
    for row, _, clue, stored in index.anchors(["error"]):
        if clue in output.words:
            message = Message.parse(stored)
            # Ignore an error that the command itself contains: a failed search only echoes it.
            if output.says(message) and not typed.says(message):
                yield len(stored), row, "words", f'it quotes the error "{clip(stored, 80)}"'


class _Output:
    """A command's output. Each normalized form is computed once, when first needed."""

    def __init__(self, text: str) -> None:
        self._raw = text[-limits.PAYLOAD_BYTES :]

    @cached_property
    def _text(self) -> str:
        text = re.sub(_ESCAPE, "", self._raw).replace("\r\n", "\n").replace("\r", "\n")
        return composed(text).lower()

    @cached_property
    def _bare(self) -> str:
        return without_gutters(self._text)

    @cached_property
    def words(self) -> set[str]:
        """The output's words, including those that a terminal may have split across lines."""
        found = set(_spaced(self._text).split())
        lines = map(bytes.strip, _spaced(self._bare).split(b"\n"))
        found.update(a.rpartition(b" ")[2] + b.partition(b" ")[0] for a, b in pairwise(lines))
        return set(b" ".join(found).decode().split())

    @cached_property
    def _letters(self) -> str:
        return _spaced(self._bare).translate(None, b" \n").decode()

    @cached_property
    def _vocabulary(self) -> str:
        """The distinct words as one string, without numbers, which dominate a long log."""
        return " ".join(set(re.split(r"[\d ]+", " ".join(self.words))))

    def may_hold(self, clue: str) -> bool:
        if clue.isalpha():  # most are, and splitting each would cost more than the search
            return clue in self._vocabulary
        return all(part in self._vocabulary for part in re.split(r"\d+", clue))

    def fits(self, glob: str) -> bool:
        glob = " ".join(composed(glob).lower().split())
        first, *others = map(_glob_regex, glob.strip("*").split("*"))
        return glob in self._text or any(
            _in_order(first, others, text) for text in (self._text, self._bare)
        )

    def says(self, message: Message) -> bool:
        if not self.words.issuperset(message.words):
            return False
        first, *others = ("".join(run) for run in message.runs)
        return _in_order(first, others, self._letters)


def _spaced(text: str) -> bytes:
    """Replace punctuation with spaces. Bytes translate many times faster than text does."""
    if not text.isascii():
        text = re.sub(r"[^\w\x00-\x7f]", " ", text)
    return text.encode().translate(_AS_SPACES)


def _in_order(first: str, others: list[str], text: str) -> bool:
    """Whether the regexes match in order. Atomic groups prevent slow backtracking."""
    later = "".join(f"(?>.{{0,{_LONGEST_GAP}}}?{other})" for other in others)
    return bool(re.search(first + later, text))


def _glob_regex(glob: str) -> str:
    """Translate a glob without `*` into a regex that allows a line break anywhere."""
    return r"(?:\n *)?".join(map(_part_regex, re.findall(_GLOB_PART, glob)))


def _part_regex(part: str) -> str:
    if len(part) == 1:
        return {" ": r"\s+", "?": "."}.get(part) or re.escape(part)
    from fnmatch import translate

    return translate(part)[:-2]  # without its anchor at the end
