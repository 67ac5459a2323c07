"""A title that states a rule, with as much of its surroundings as it needs."""

import re

from engram_py.learn.rules import wording
from engram_py.learn.rules.wording import instructs, is_binding, length, masked, sentences
from engram_py.model.text import clip

# Words that the items of a list complete, such as "Agents must not".
OPEN_ENDED = re.compile(
    r"(?i)(?:\b(?:never|always|must|should|shall|not|avoid|please|(?:sure|needs?|have|has) to)"
    r"|n't|^do"
    r"|\b(?:never|not|n't) (?:use|run|call))$"
)
CONDITION = re.compile(r"(?i)(?:when|before|after|if|while)\b")
REFERS_BACK = re.compile(
    r"(?i)^(?:\w+ )?(?:it|its|this|that|these|those|they|them|such|both|so|otherwise|then)\b"
    r"|^(?:in short|the (?:two|former|latter))\b"
)
# "General rules" or "AGENTS.md" adds nothing to a title.
_GENERIC_HEADING = re.compile(
    r"(?i)(?:(?:some|a few|general|important|key|core|project|other|critical|additional|common"
    r"|basic|development|cod(?:e|ing)|style|best) )*"
    r"(?:rules?|guidelines|conventions|notes?|instructions|principles|general|important|tips"
    r"|facts|points|practices|gotchas|standards|style|requirements)"
    r"|.*\.mdc?\b.*|\S*/\S* guidelines"
)
NEGATIVE = re.compile(r"(?i)\b(?:never|not|avoid|forbidden|banned|prohibited)\b|n't\b")
_STANDS_FOR_ITEMS = re.compile(r"(?i)\b(?:following|these|if|when|unless)\b")
_SETS_SCOPE = re.compile(r"(?i)(?:when|before|after|if|while|for|in|on|to)\b")
# Where a long title may be cut.
_CLAUSE_BREAK = re.compile(
    r" [\u2013\u2014-]+ |\u2014|[;:.] |,? (?:because|since|so that|to (?:avoid|ensure|prevent)) "
    r"|, (?:which|so|as|and|such as|including|e\.g\.|i\.e\.|rather than|not) "
)
_ANNOUNCES = re.compile(r"(?i)\b(?:like (?:this|so)|as follows|the following|as|means)$")
# These stand for something that was named earlier.
_NEEDS_CONTEXT = re.compile(
    r"(?i)\b(?:here|there|both|these|those|this (?:directory|folder|file))\b(?! (?:is|are)\b)"
    r"|^(?:\S+ ){1,3}them\b"
)
_LACKS_SUBJECT = re.compile(
    r"(?:The |[a-z]+ )[^`]*$|(?:Fix|Solution|Workaround|(?:\w+ )?[Cc]auses?|Avoid):"
    r"|But |In addition"
)
_EXCEPTION = re.compile(r"(?i)\b(?:unless|except)\b")
_WIDTH, _MOST_WIDTH, _FEW_WORDS, _LABEL_WORDS = 120, 140, 6, 3


def title_of(said: str, lead: str, heading: str) -> str:
    """The fullest wording that fits. The body keeps what is left out."""
    statements = _statements(said)

    def wordings(context: str) -> list[str]:
        return [
            shortened
            for statement in statements
            for shortened in _shortenings(_in_context(statement, lead, context), statement)
        ]

    full = wordings(heading)
    bare = [] if REFERS_BACK.match(statements[-1]) else wordings("")
    # A title that runs a little over is better than one that breaks off.
    choices = ((full, _WIDTH), (full, _MOST_WIDTH), (bare, _WIDTH))
    fitting = (one for among, width in choices for one in among if len(one) <= width)
    return next(fitting, clip(full[-1], _WIDTH))


def _in_context(statement: str, lead: str, heading: str) -> str:
    stands_alone = _stands_alone(statement)
    lead = _without_asides(lead)
    scope, comma, order = lead.partition(", ")
    if stands_alone and comma and _SETS_SCOPE.match(scope) and instructs(order):
        lead = scope if _only_introduces(order, _LABEL_WORDS) else lead
    if _GENERIC_HEADING.fullmatch(lead) or (stands_alone and _only_introduces(lead)):
        lead = ""
    title = joined(lead, statement)
    lacks_subject = REFERS_BACK.match(title) or _LACKS_SUBJECT.match(title)
    is_loose = not lead and (_NEEDS_CONTEXT.search(title) or not stands_alone)
    if (lacks_subject or is_loose) and heading and not _GENERIC_HEADING.fullmatch(heading):
        title = title if title.startswith(heading) else f"{heading}: {title}"
    return title[:1].upper() + title[1:] if lead else title


def _stands_alone(statement: str) -> bool:
    """A few words after a label do not, and nor does an option without its command."""
    spans = re.findall(r"`([^`]+)`", statement)
    if spans and all(code.startswith("-") for code in spans):
        return False
    said = re.sub(r"^[^:.`]{1,25}: ", "", statement)
    if spans:
        return length(said) > _LABEL_WORDS or is_binding(said)
    return instructs(said) and length(said) >= _FEW_WORDS


def _only_introduces(lead: str, label_words: int = _FEW_WORDS) -> bool:
    """A sentence, which neither sets the rule's scope nor gives it its sense."""
    governs = OPEN_ENDED.search(lead) or _SETS_SCOPE.match(lead) or NEGATIVE.search(lead)
    if is_binding(lead) and _STANDS_FOR_ITEMS.search(lead):
        return False
    return length(lead) > label_words and not governs


def joined(lead: str, text: str) -> str:
    """A rule with the words that lead in to it."""
    if not lead or _GENERIC_HEADING.fullmatch(lead):
        return text
    forbids = wording.FORBIDDING_HEADING.fullmatch(lead) or re.search(r"(?i)(not|never|n't)$", lead)
    if forbids and re.match(r"(?i)(?:never|do not|don't|avoid|no)\b", wording.plain(text)):
        return text
    is_own_sentence = re.match(r"(?i)(?:the|an?|it|this) .*\b(?:must|should|is|are)\b", text)
    if OPEN_ENDED.search(lead) and not is_own_sentence:
        return f"{lead} {re.sub(r'^[A-Z](?=[a-z]+( |$))', lambda first: first[0].lower(), text)}"
    return f"{lead}: {text}"


def _statements(said: str) -> list[str]:
    """The first sentence that instructs: with those beside it that it needs, and then alone."""
    parts = sentences(said) or [""]
    first = next((n for n, part in enumerate(parts) if instructs(part)), 0)
    refers_back = first and (REFERS_BACK.match(parts[first]) or _NEEDS_CONTEXT.search(parts[first]))
    start = first - 1 if refers_back else first
    # A short opening names the subject.
    if first == 1 and length(parts[0]) <= 2 * _FEW_WORDS and not wording.is_aside(parts[0]):
        start = 0
    end = first + 1
    if length(" ".join(parts[start:end])) <= _LABEL_WORDS and not is_binding(parts[first]):
        end += 1
    starts = [start] if refers_back else [start, first]
    return [" ".join(parts[begin:end]).rstrip(".:;,\u3002") for begin in starts]


def _shortenings(title: str, statement: str) -> list[str]:
    """Whole, then without asides, then without its last clauses. The last is the one to clip."""
    context = title.removesuffix(statement) if title.endswith(statement) else ""
    statement = title.removeprefix(context)
    if not _EXCEPTION.search(statement):
        statement = _without_asides(statement)
    clauses = [
        statement[: pause.start()]
        for pause in _CLAUSE_BREAK.finditer(masked(statement))
        if _keeps_point(statement, pause)
    ]
    return [title, *(context + one for one in (statement, *reversed(clauses), statement))]


def _without_asides(text: str) -> str:
    for aside in reversed(list(re.finditer(r" \([^()]*\)", masked(text)))):
        text = text[: aside.start()] + text[aside.end() :]
    return text


def _keeps_point(statement: str, pause: re.Match[str]) -> bool:
    clause, rest = statement[: pause.start()], statement[pause.start() :]
    separator = {", and ": ",", "; ": ": "}.get(pause[0])
    is_mid_list = separator and separator in masked(clause)
    is_unfinished = clause.count("(") > clause.count(")") or _ANNOUNCES.search(clause)
    if is_mid_list or is_unfinished or _EXCEPTION.search(rest):
        return False
    if length(clause) <= _LABEL_WORDS or (CONDITION.match(clause) and "," not in clause):
        return False
    if instructs(statement):
        return instructs(clause) or (length(clause) >= 2 * _FEW_WORDS and pause[0] != ": ")
    return length(clause) >= _FEW_WORDS
