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
_SAYS_NOTHING = re.compile(
    r"(?i)(?:(?:general|important|key|core|project|other|critical) )?"
    r"(?:rules?|guidelines|conventions|notes?|instructions|principles|general|important|tips)"
    r"|.*\.mdc?\b.*|\S*/\S* guidelines"
)
_PAUSE = re.compile(r" [\u2013\u2014-]+ |\u2014|[;:] |,? (?:because|so that) ")
_WIDTH, _FEW_WORDS, _LABEL_WORDS = 200, 6, 3


def title_of(said: str, lead: str, heading: str) -> str:
    statement = _statement(said)
    title = joined(_without_asides(lead), statement)
    stands_alone = (instructs(statement) and length(statement) >= _FEW_WORDS) or "`" in statement
    is_mid_story = REFERS_BACK.match(title) or re.match(r"(?:The |[a-z]+ )[^`]*$", title)
    needs_heading = is_mid_story or not (lead or stands_alone)
    if needs_heading and heading and not _SAYS_NOTHING.fullmatch(heading):
        title = title if title.startswith(heading) else f"{heading}: {title}"
    return clip(title[:1].upper() + title[1:] if lead else title, _WIDTH)


def joined(lead: str, text: str) -> str:
    """A rule with the words that lead in to it."""
    if not lead or _SAYS_NOTHING.fullmatch(lead):
        return text
    forbids = wording.FORBIDDING_HEADING.fullmatch(lead) or re.search(r"(?i)(not|never|n't)$", lead)
    if forbids and re.match(r"(?i)(?:never|do not|don't|avoid|no)\b", wording.plain(text)):
        return text
    is_own_sentence = re.match(r"(?i)(?:the|an?|it|this) .*\b(?:must|should|is|are)\b", text)
    if OPEN_ENDED.search(lead) and not is_own_sentence:
        return f"{lead} {re.sub(r'^[A-Z](?=[a-z]+( |$))', lambda first: first[0].lower(), text)}"
    return f"{lead}: {text}"


def _statement(said: str) -> str:
    """The first sentence that instructs, with the one before it if it leans on that."""
    parts = sentences(said)
    first = next((n for n, part in enumerate(parts) if instructs(part)), 0)
    start = first - 1 if first and REFERS_BACK.match(parts[first]) else first
    # A short opening names the subject.
    if first == 1 and length(parts[0]) <= 2 * _FEW_WORDS:
        start = 0
    end = first + 1
    if length(" ".join(parts[start:end])) <= _LABEL_WORDS and not is_binding(parts[first]):
        end += 1
    statement = " ".join(parts[start:end])
    if len(statement) > _WIDTH:
        statement = _main_clause(statement)
    return statement.rstrip(".:;,\u3002")


def _main_clause(statement: str) -> str:
    """Without its asides and its reasons, which the body keeps."""
    statement = _without_asides(statement)
    if len(statement) <= _WIDTH:
        return statement
    clauses = (statement[: pause.start()] for pause in _PAUSE.finditer(masked(statement)))
    return next((clause for clause in clauses if _keeps_point(clause, statement)), statement)


def _without_asides(text: str) -> str:
    for aside in reversed(list(re.finditer(r" \([^()]*\)", masked(text)))):
        text = text[: aside.start()] + text[aside.end() :]
    return text


def _keeps_point(clause: str, statement: str) -> bool:
    if length(clause) < _FEW_WORDS or (CONDITION.match(clause) and "," not in clause):
        return False
    return instructs(clause) or not instructs(statement) or length(clause) >= 2 * _FEW_WORDS
