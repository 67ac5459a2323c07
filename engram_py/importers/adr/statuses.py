"""From the words that records use for their status to ours."""

import re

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
