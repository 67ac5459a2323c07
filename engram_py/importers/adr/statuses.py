"""From the words that records use for their status to ours."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from engram_py.importers.vocabulary import mentions, pattern

# Active comes last, since some phrases of the others start with one of its words.
_STATUSES = ("proposed", "rejected", "deprecated", "superseded", "active")
_STATUS = re.compile("|".join(f"(?P<{name}>{pattern(name)})" for name in _STATUSES), re.IGNORECASE)
DEAD = ("rejected", "deprecated", "superseded")
# Where a title may hold a status: in brackets at either end, before a colon or after a dash.
_MARK = re.compile(
    r"^[(\[【]([^)\]】]+)[)\]】]|[(\[（]([^()\[\]]+)[)\]）]$|^([^:]+):|\s[—–-]\s([^—–]+)$"
)
# What leads up to the status in a notice, such as "Warning: this ADR is now".
_BANNER = re.compile(
    r"(?:\W*(?:note|warning|important|caution)\b)?\W*"
    r"(?:this (?:adr|decision|record|document|proposal|rfc) (?:is|was|has been) (?:now )?)?",
    re.IGNORECASE,
)
# What may stand before the word in a list of statuses: a box, a date and emphasis.
_LEAD = "[xX] 0123456789-:*_()"
_OBJECT = re.compile(r" (?:the|an?|all|our|its)\b", re.IGNORECASE)
_WHEN = re.compile(r"(?: in| on)?[ (]+\d")
_ISO_DATE = r"\d{4}-\d\d-\d\d"
# What stands before a status that came later.
_THEN = re.compile(r"(?:[,;.(>→，、（—–]|\b(?:then|later|now|and|but))\s*$", re.IGNORECASE)


def is_partial(text: str) -> bool:
    # In "superseded by ADR-2, which still applies", it is the successor that holds.
    own_words = re.sub(r"\bwhich\b[^;]*", "", text)
    return mentions(own_words, "partly") or mentions(own_words, "rest_holds")


def bare_status(text: str) -> str | None:
    """The status, if the text is a word for one and no more."""
    found = _STATUS.fullmatch(text.strip(" _-"))
    return found.lastgroup if found else None


def marked_status(title: str) -> str:
    """The mark in a title such as "[Rejected] Use kites", or ''."""
    for found in _MARK.finditer(title):
        mark = next(filter(None, found.groups()))
        first = _STATUS.match(mark)
        # "(superseded by 7)" and "(rejected in 2024)" are marks; "(rejected jobs)" is not.
        is_mark = first and (first[0] == mark or re.search(r"\d", mark))
        if first and first.lastgroup in DEAD and is_mark:
            return mark
    return ""


def announced_status(head: Sequence[str]) -> str:
    """A line such as "**Deprecated:** see the new plan" above the first section, or ''."""
    for line in head:
        if line.startswith("[ ]"):
            continue
        rest = _BANNER.sub("", line, count=1)
        found = _STATUS.match(rest)
        if found and found.lastgroup in DEAD:
            # "Rejected options are listed below" is about something else.
            follows = rest[found.end() :]
            is_about_itself = "this " in line.lower().removesuffix(rest.lower())
            if is_about_itself or re.match(r"[*_]*(?:$|[.!]| [—–-] | in favou?r| on \d)", follows):
                return rest
            if found.lastgroup == "deprecated" and follows.lstrip("*_").startswith(":"):
                return rest
    return ""


def status_from(text: str) -> str | None:
    """None if no word is known. A record that is only partly replaced is still in force."""
    # In "RFC 12", the word names another record.
    matches = list(_STATUS.finditer(re.sub(r"(?i)rfc(?=[ #-]*\d)", "...", text)))
    if not matches:
        return None
    status = matches[0].lastgroup
    for later in matches[1:]:
        # "Accepted; removed the old flag" is about the flag.
        if _OBJECT.match(text, later.end()):
            continue
        # "Accepted, later deprecated" is a history; "Accepted over the rejected plan" is not.
        moves_on = status == "proposed" or later.lastgroup in ("deprecated", "superseded")
        moves_on |= later.lastgroup == "rejected" and bool(_WHEN.match(text, later.end()))
        if moves_on and status != "superseded" and _THEN.search(text[: later.start()]):
            status = later.lastgroup
    return "active" if status in ("superseded", "deprecated") and is_partial(text) else status


def current_line(stated: str, head: Sequence[str]) -> str:
    """Of a checklist the ticked line, and of a dated history the latest; otherwise `stated`."""
    after = dropwhile(lambda line: line != stated, map(str.strip, head))
    listed = list(takewhile(lambda line: _STATUS.match(line.lstrip(_LEAD)), after))
    if ticked := [line for line in listed if line.lower().startswith("[x]")]:
        return ticked[-1]
    dated = [(day[0], line) for line in listed if (day := re.search(_ISO_DATE, line))]
    return max(reversed(dated), key=lambda pair: pair[0])[1] if dated[1:] else stated
