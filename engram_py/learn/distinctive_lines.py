"""Choosing the few lines by which a change would be recognised if it were made again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import translate
from typing import NamedTuple

from engram_py.git.history import Change
from engram_py.model.errors import UnreadableFile
from engram_py.store.decoding import decode

# Files that tools write, or that every change touches. As in a pathspec, `*` crosses folders.
NOISE = (
    *("*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.*", "*go.sum"),
    *("*shrinkwrap.json", "*.min.js", "*.min.css", "*.map", "*.snap", "*.svg", "*.po"),
    *("*.pb.*", "*_pb2*", "*.generated.*", "*_generated.*", "*.gen.*"),
    *("*CHANGELOG*", "*CHANGES*", ".agents/*"),
    *(
        f"{above}{folder}/*"
        for folder in ("vendor", "node_modules", "dist", "generated", "cassettes", "__snapshots__")
        for above in ("", "*/")
    ),
)
_NOISE = re.compile("|".join(map(translate, NOISE)))
_GENERATED = re.compile(rb"do not edit|@generated|auto-?generated", re.I)
# Tests and docs.
_SIDE_FILE = re.compile(r"(?:^|[/_.])(?:tests?|specs?|docs?)[/_.]|Tests?\.|\.(?:md|rst|adoc)$")
# An import in the common languages, or one name of a list of them.
_IMPORT = re.compile(
    r"""(?:import|package|using|use|require|extern\ crate|\#\s*include)\b[\ ("'<]
    | from\ \S+\ import\b | .*\bfrom\ ["'][^"']+["'];?$ | .*=\ require\(
    | (?:\w+\ )?"[\w./-]+"$ | [\w.]+,?$""",
    re.X,
)
_COMMENT = re.compile(r"#|//|/?\*|<!--|--\s|\"\"\"")
_WORD = re.compile(r"[^\W\d]\w+|\d+")
_KEYWORDS_TEXT = """
    if else elif end try catch except finally return pass break continue self this true false
    none null nil err error exception as for in not is await async def do then
"""
_KEYWORDS = frozenset(_KEYWORDS_TEXT.split())
_SHORTEST, _LONGEST = 8, 160
_MOST_LINES_OF_A_FILE = 400


class Line(NamedTuple):
    """Sorts with the least distinctive first."""

    score: float
    path: str
    text: str
    # Whether it has a word that the other side of the change lacks.
    has_own_word: bool
    is_prose: bool

    @property
    def code(self) -> str:
        """The line without its trailing comment, which is often a linter's and not distinctive."""
        return _without_comment(self.text)


def is_noise(path: str) -> bool:
    return bool(_NOISE.match(path))


def is_side_file(path: str) -> bool:
    return bool(_SIDE_FILE.search(path))


def is_generated(content: bytes) -> bool:
    return bool(_GENERATED.search(content[:300]))


def stripped(lines: Iterable[bytes]) -> list[bytes]:
    return [line.strip() for line in lines]


def distinctive(path: str, change: Change, without: bytes) -> tuple[list[Line], list[Line]]:
    """The added and the removed lines that are particular to a change.

    `without` is the file without the change.
    """
    if is_generated(without) or is_generated(b"\n".join(change.added[:5])):
        return [], []
    usual = Counter(stripped(without.split(b"\n")))
    added, removed = stripped(change.added), stripped(change.removed)
    moved = set(added) & set(removed)
    new = [line for line in added if not usual[line] and line not in moved]
    gone = [line for line in removed if usual[line] == 1 and line not in moved]
    return list(_scored(path, new, without)), list(_scored(path, gone, b"\n".join(added)))


def _scored(path: str, lines: list[bytes], other_side: bytes) -> Iterator[Line]:
    """Yield scored lines. Words that the other side of the change lacks count the most."""
    known = set(re.findall(rb"\w+", other_side)) if lines else set()
    for line in list(dict.fromkeys(lines))[:_MOST_LINES_OF_A_FILE]:
        if not _SHORTEST <= len(line) <= _LONGEST:
            continue
        try:
            text = decode(line)[0]
        except UnreadableFile:
            continue
        code = _without_comment(text)
        words = {word for word in _WORD.findall(code) if word.lower() not in _KEYWORDS}
        if not words or _IMPORT.match(code) or re.search(r"[0-9a-f]{32}", text):
            continue
        own = sorted((min(len(w), 20) for w in words if w.encode() not in known), reverse=True)
        score = sum(own[:3]) + min(len(words), 6)
        is_prose = _COMMENT.match(text) or re.match(r"""(?:[\w`'",.]+ ){6}""", text)
        yield Line(score, path, text, bool(own), bool(is_prose))


def _without_comment(text: str) -> str:
    return re.sub(r"""\s+(?:#|//) [^"']*$""", "", text)


def best(candidates: Iterable[Line], most: int) -> list[Line]:
    """Return the top lines, spread over the files, since a change may come back in part."""
    lines = list(candidates)
    # Tests resemble one another. So do sentences, and lines made of a file's usual words.
    lines = [line for line in lines if not is_side_file(line.path)] or lines
    lines = [line for line in lines if not line.is_prose] or lines
    lines = [line for line in lines if line.has_own_word] or lines
    taken: Counter[str] = Counter()
    ranked = {}
    for line in sorted(lines, reverse=True):
        if line.text not in ranked:
            ranked[line.text] = line._replace(score=line.score * 0.8 ** taken[line.path])
            taken[line.path] += 1
    chosen = sorted(ranked.values(), reverse=True)[:most]
    return [line for line in chosen if line.score * 5 >= chosen[0].score]
