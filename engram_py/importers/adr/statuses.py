"""From the words that records use for their status to ours."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

_WORDS = {
    "active": "accepted|approved|active|adopted|agreed|decided|implemented|completed?|done|final"
    "|amended|current",
    "proposed": "proposed|proposal|draft|pending|review|discussion|incomplete|wip|in progress"
    "|rfc|on hold|deferred|postponed|not yet|awaiting|undecided",
    "rejected": "rejected|declined|withdrawn|abandoned|cancell?ed"
    "|not (?:accepted|approved|adopted)",
    "deprecated": "deprecated|obsolete|retired|revoked|reverted|archived|outdated",
    "superseded": "super[sc]ee?ded|replaced",
}
_STATUS = re.compile(
    "|".join(rf"\b(?P<{status}>{words})\b" for status, words in _WORDS.items()), re.IGNORECASE
)
_PARTLY = re.compile(r"\b(?:part(?:ial)?ly|in part)\b", re.IGNORECASE)
# What may stand before the word in a list of statuses: a box, a date and emphasis.
_LEAD = "[xX] 0123456789-:*_()"
_ISO_DATE = r"\d{4}-\d\d-\d\d"
_THEN = re.compile(r"(?:[,;.(>→]|\b(?:then|later|now|and|but))\s*$", re.IGNORECASE)


def is_partial(text: str) -> bool:
    return bool(_PARTLY.search(text))


def status_from(text: str) -> str | None:
    """None if no word is known. A record that is only partly replaced is still in force."""
    matches = list(_STATUS.finditer(text))
    if not matches:
        return None
    status = matches[0].lastgroup
    for later in matches[1:]:
        # "Accepted, later deprecated" is a history; "Accepted over the rejected plan" is not.
        moves_on = status == "proposed" or later.lastgroup in ("deprecated", "superseded")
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
