"""Telling what is about working on the code from the rest of a guide for contributors."""

import re
from collections.abc import Sequence

from engram_py.learn.rules.wording import masked, plain

_OTHER_HEADING = re.compile(
    r"""\b(?: (?<!error\ )report(?:s|ing)? | (?<!known\ )(?<!common\ )issues? | bugs$ | triag\w+
    | feature\ requests? | (?:suggest|request|propos)\w* | enhancements? | feedback | questions?
    | vulnerabilit\w+ | disclosure | security\ (?:policy|contact)
    | community | conduct | governance | maintainers? | champions? | members? | mentor\w*
    | support$ | help$ | communicat\w+ | contact\w* | chat | recognition | non-technical
    | paid | bount\w+ | donat\w+ | sponsor\w* | fund\w+
    | legal | licen[sc]\w+(?!\ head) | copyright$ | public\ domain | agreements? | cla
    | fork\w* | first\ (?:\w+\ )?contribution | ways\ to | what\ to\ expect | i\ (?:am|want|have)
    | (?:choos|find|pick|claim)\w*\ (?:an?\ |some)\w+ | assign\w+ )\b""",
    re.I | re.X,
)
# "Issues and pull requests" has rules for the second.
_WORK_HEADING = re.compile(
    r"(?i)\b(?:pull requests?|prs?|patch(?:es)?|commit\w*|cod(?:e|ing)|style|test\w*)\b"
)
_FOR_REVIEWERS = re.compile(r"(?i)(?:reviewing|for (?:reviewers|maintainers)|triaging)\b")
_JOINING_IN = re.compile(
    r"""\b(?: fork(?:s|ed|ing)?\ (?:the|this|it|our|and) | (?:your|a|own)\ fork
    | clone\ (?:the|this|your) | push\ (?:\w+\ ){0,3}to\ (?:your|the)\ branch
    | (?:open|create|submit|send|make)\ an?\ (?:new\ )?(?:pull\ request|pr)\W*$
    | (?:open|fil|creat|rais|submit|pick|search|claim)\w*\ (?:\w+\ ){0,3}issues?\b
    | issue\ (?:templates?|tracker) | (?:existing|github|priority|first)\ issues? | assigned\ to
    | bug\ reports? | (?:feature|your)\ requests? | steps\ to\ reproduce
    | (?:report|submit|disclos)\w*\ (?:\w+\ ){0,2}(?:bugs?|vulnerabilit\w+)
    | bount(?:y|ies) | cla | terms\ of\ service | mailing\ list | forum | slack | office\ hours
    | (?:ask|tell|ping|contact|e-?mail|join|let)\ us | be\ (?:patient|kind|respectful|polite|nice)
    | (?:we|maintainers?|team|reviewers?|someone)(?:\ will|'ll|\ may|\ might)
    | wait\ for\ \w+\ review
    | you\ should\ (?:now\ )?(?:see|be\ able) | your\ interest
    | you(?:\ will|'ll)\ (?:\w+\ )?(?:get|receive|hear) | (?-i:I)\ (?:am|may|get|do|will)\b
    | this\ guide\b | newcomers? | new\ contributors? | help.wanted
    | (?:no|all)\ contributions?\ (?:is|are)
    | keep\ an\ eye\ out )""",
    re.I | re.X,
)


def is_other_section(headings: Sequence[str]) -> bool:
    """On reporting, reviewing, the community, legal terms or finding something to do."""
    return any(
        _FOR_REVIEWERS.match(one) or (_OTHER_HEADING.search(one) and not _WORK_HEADING.search(one))
        for one in headings
    )


def is_about_joining_in(text: str) -> bool:
    """What every project asks of a visitor: to file an issue, fork it, and wait for a review."""
    return bool(_JOINING_IN.search(masked(plain(text))))
