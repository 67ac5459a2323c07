"""What a record says that it replaces, or is replaced by."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from engram_py.importers.adr.blocks import plain
from engram_py.importers.adr.document import Document
from engram_py.importers.adr.statuses import is_partial
from engram_py.importers.vocabulary import mentions, pattern

_VERB = (
    r"(?:(?P<replaces>super[sc]edes|replaces)"
    r"|super[sc]ee?ded(?:[ _-]by)?|replaced[ _-]by)(?![^\W_])(?!-| \w+:)"
)
_THIS = r"\bthis (?:adr|decision|record|document)(?: is| was| has been)?(?: now)?[\s*_]{1,4}"
# In the head any clause counts. Elsewhere the subject could be anything, so it must be this.
_IN_HEAD = re.compile(rf"(?:(?:^|[:;,.(]|\band\b)[\W_]{{0,8}}|{_THIS}){_VERB}", re.IGNORECASE)
_IN_PROSE = re.compile(rf"(?:^[\W_]{{0,8}}|{_THIS}){_VERB}", re.IGNORECASE)
# The ways to name another record, the most exact first.
_REFERENCE = re.compile(
    r"\[(?P<text>[^\[\]]*)\]\(<?(?P<target>[^()<>]*)>?\)"
    r"|(?P<file>[\w./+-]+\.(?:md|rst|adoc))\b"
    r"|(?P<folder>/?(?:[\w.-]+/)+\d+-[\w-]+)/?"
    r"|(?P<slug>\d{4}-?\d\d-?\d\d-[^\W\d][\w-]*)"
    r"|\[?(?P<id>(?:[a-z]+-)*m?adr[ #_-]{0,2}(?:[a-z]+-)?\d{1,6}"
    r"|(?:rfc|pep|kep)[ #_-]{0,2}\d{1,6}|(?-i:[A-ZА-Я]{1,6})-?\d{1,6})(?![a-z\d])\]?"
    r"|[\[#]?(?P<number>\d{1,6})(?![\d/]|[.-]\d| (?!and\b)\w)\]?",
    re.IGNORECASE,
)
# What may stand between the verb and a name, or between two names.
_BETWEEN = re.compile(
    r"(?:[\s:：,、&*_`\"']|\bl['’]|\b(?:and|by|the|decision|record|el|la|o|a|das|den|die)\b)*",
    re.IGNORECASE,
)
# As in "superseded on 3 May 2024 by".
_DATED_BY = re.compile(r"\s(?:on|in) [\w ,/-]{4,20} by\b", re.IGNORECASE)
_NAMED = r"(?:\[[^\[\]]*\]\([^()]*\)|(?<![a-z\d-])(?:[a-z]{1,6}[ #_-]?)?\d{1,6})"
_BEFORE_A_NAME = (
    r"(?=[\s:：*_]*(?:\w{1,3}[ '’])?(?:\[|(?:adr|(?-i:[A-Z]{1,6}))[ #_-]?\d"
    r"|\d{1,6}(?!\d|[./-]\d)))"
)
# The order matters: German "ersetzt durch" starts with "ersetzt", which means the opposite.
_TRANSLATIONS = [
    (re.compile(foreign, re.IGNORECASE), english)
    for foreign, english in (
        (rf"({_NAMED}) ?{pattern('replaces_after')}", r"; supersedes \1;"),
        (rf"({_NAMED}) ?{pattern('replaced_by_after')}", r"; superseded by \1;"),
        (rf"{pattern('replaced_by')}", "superseded by"),
        (rf"{pattern('replaces')}{_BEFORE_A_NAME}", "supersedes "),
        (pattern("this"), "this decision"),
    )
]
# After the name of the older record, these limit what is replaced of it.
_SCOPE = re.compile(
    rf"['’]s\b|[\s,(]*(?:§|{pattern('only')}|(?:sections?|points?|items?|clauses?|regarding"
    r"|with (?:respect|regard) to|as far as|insofar|except|for (?!.*\b(?:reasons?|good|all)\b))\b)",
    re.IGNORECASE,
)
# Values of a "Superseded by" field that name no record.
_NOBODY = (
    "keine",
    "aucun",
    "ninguno",
    "нет",
    "なし",
    "无",
    "없음",
    "",
    "n/a",
    "na",
    "none",
    "no",
    "nothing",
    "tbd",
    "null",
    "not applicable",
)


class Reference(NamedTuple):
    """`path` is relative to the record. `words` may hold a number, an id or a title."""

    words: str
    path: str = ""


class Claim(NamedTuple):
    # False when it is this record that is replaced.
    replaces: bool
    other: Reference
    in_head: bool
    # The rest of the older record is still in force.
    partial: bool = False

    @property
    def is_binding(self) -> bool:
        """Whether the claim counts: "superseded by" counts only in the record's head."""
        return self.replaces or self.in_head


def in_english(text: str) -> str:
    """The text with its words for replacing, in whatever language, as the English ones."""
    for foreign, english in _TRANSLATIONS:
        text = foreign.sub(english, text)
    return text


def may_claim(text: str) -> bool:
    """A quick look, to spare parsing a file that names no relation."""
    return any(mentions(text, word) for word in ("superseded", "replaces", "replaced_by"))


def claims_in(document: Document, status_line: str) -> list[Claim]:
    claims = []
    head = [*document.head, status_line]
    for in_head, texts in ((True, head), (False, document.prose)):
        for written in filter(may_claim, texts):
            text = in_english(written)
            for found in (_IN_HEAD if in_head else _IN_PROSE).finditer(text):
                replaces, rest = bool(found["replaces"]), text[found.end() :]
                others, after = _references(rest, in_head)
                partial = _is_limited(rest, after, replaces)
                # Some languages put "partly" before the name, and so before the English verb.
                partial |= written != text and mentions(written, "partly")
                claims += [Claim(replaces, other, in_head, partial) for other in others]
    return list(dict.fromkeys(claims))


def _is_limited(rest: str, after: str, replaces: bool) -> bool:
    """Whether the replacement is partial. `rest` follows the verb, `after` the named records."""
    if mentions(re.split(r";|\.\s", re.sub(r"\[[^\[\]]*\]\([^()]*\)", "", rest))[0], "partly"):
        return True
    sentence = re.split(r"\.\s", after)[0]
    ends_in_only = mentions(" ".join(sentence.split(";")[0].split()[-1:]), "only")
    return is_partial(sentence) or (replaces and (ends_in_only or bool(_SCOPE.match(after))))


def _references(text: str, in_head: bool) -> tuple[list[Reference], str]:
    """The list that directly follows the verb, and the text after it, which may link anything."""
    others = []
    start = position = dated.end() if (dated := _DATED_BY.match(text)) else 0
    while (gap := _BETWEEN.match(text, position)) and (found := _REFERENCE.match(text, gap.end())):
        position = found.end()
        if found["target"] is not None:
            target = re.sub(r"""\s["'].*""", "", found["target"]).partition("#")[0].strip()
            others.append(Reference(plain(found["text"]), unquote(target)))
        elif found["file"]:
            others.append(Reference(found["file"], found["file"]))
        elif folder := found["folder"]:
            others.append(Reference(folder.rpartition("/")[2], f"{folder}/README.md"))
        elif in_head or not found["number"]:
            others.append(Reference(found["slug"] or found["id"] or found["number"]))
    if in_head and position == start:
        words = plain(text[start:]).strip(" :：;()*_.-–—\"'")
        if words.lower() not in _NOBODY:
            others.append(Reference(words))
    return others, text[position:]
