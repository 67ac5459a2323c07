"""What a record says that it replaces, or is replaced by."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from engram_py.importers.adr.document import Document, plain
from engram_py.importers.adr.statuses import is_partial

_VERB = (
    r"(?:(?P<replaces>super[sc]edes|replaces)"
    r"|super[sc]ee?ded(?:[ _-]by)?|replaced[ _-]by)(?![^\W_])(?!-)"
)
_THIS = r"\bthis (?:adr|decision|record|document)(?: is| was| has been)?(?: now)?[\s*_]{1,4}"
# In the head any clause counts. Elsewhere the subject could be anything, so it must be this.
_IN_HEAD = re.compile(rf"(?:(?:^|[:;,.(]|\band\b)[\W_]{{0,8}}|{_THIS}){_VERB}", re.IGNORECASE)
_IN_PROSE = re.compile(rf"(?:^[\W_]{{0,8}}|{_THIS}){_VERB}", re.IGNORECASE)
_REFERENCE = re.compile(
    r"\[(?P<text>[^\[\]]*)\]\(<?(?P<target>[^()<>]*)>?\)"
    r"|(?P<file>[\w./+-]+\.md)\b"
    r"|(?P<slug>\d{4}-?\d\d-?\d\d-[^\W\d][\w-]*)"
    r"|\[?(?P<id>(?:[a-z]+-)*m?adr[ #_-]{0,2}(?:[a-z]+-)?\d{1,6})\b\]?"
    r"|\[?(?P<number>\d{1,6})(?![\d/]|[.-]\d| (?!and\b)\w)\]?",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"(?:[\s:,&*_`\"']|\b(?:and|by|the|decision|record)\b)*", re.IGNORECASE)
_DATED_BY = re.compile(r"\s(?:on|in) [\w ,/-]{4,20} by\b", re.IGNORECASE)
_NOBODY = ("", "n/a", "na", "none", "no", "nothing", "tbd", "null", "not applicable")


class Reference(NamedTuple):
    """`path` is relative to the record. `words` may hold a number, an id or a title."""

    words: str
    path: str = ""


class Claim(NamedTuple):
    # False when it is this record that is replaced.
    replaces: bool
    other: Reference
    in_head: bool


def may_claim(text: str) -> bool:
    """A quick look, to spare parsing a file that names no relation."""
    lowered = text.lower()
    return any(stem in lowered for stem in ("superse", "superce", "replaces", "replaced"))


def claims_in(document: Document) -> list[Claim]:
    claims = []
    for in_head, texts in ((True, document.head), (False, document.prose)):
        for text in texts:
            for found in (_IN_HEAD if in_head else _IN_PROSE).finditer(text):
                rest = text[found.end() :]
                if not is_partial(plain(re.split(r";|\.\s", rest)[0])):
                    others = _references(rest, in_head)
                    claims += [Claim(bool(found["replaces"]), other, in_head) for other in others]
    return list(dict.fromkeys(claims))


def _references(text: str, in_head: bool) -> Iterator[Reference]:
    """The list that directly follows the verb; a link further on may be about anything."""
    start = position = dated.end() if (dated := _DATED_BY.match(text)) else 0
    while (gap := _BETWEEN.match(text, position)) and (found := _REFERENCE.match(text, gap.end())):
        position = found.end()
        if found["target"] is not None:
            target = re.sub(r"""\s["'].*""", "", found["target"]).partition("#")[0].strip()
            yield Reference(plain(found["text"]), unquote(target))
        elif found["file"]:
            yield Reference(found["file"], found["file"])
        elif in_head or not found["number"]:
            yield Reference(found["slug"] or found["id"] or found["number"])
    if in_head and position == start:
        words = plain(text[start:]).strip(" :*_.-–—\"'")
        if words.lower() not in _NOBODY:
            yield Reference(words)
