"""Reading text for what it proposes.

Each clause is read by its own verb and object, so that nothing added to a sentence can hide what
the rest of it proposes.
"""

import re
from itertools import groupby, takewhile
from typing import NamedTuple

from engram_py.actions import programs
from engram_py.actions.programs import words
from engram_py.text.terms import STOP_WORDS

REMOVING = words("remove removing uninstall delete deleting drop dropping strip ditch")
_OPENERS = words(
    """please let lets let's us i i'll i'm we we'll we're you can could would should will want need
    to going am are now first next then also just quickly and but plus maybe go ahead try finally"""
)
_LOOKING = words(
    """read look inspect review explain describe summarise summarize list show find search grep
    check investigate understand study examine explore compare count measure profile trace print
    report document draft lint verify confirm audit browse view open skim scan locate identify
    diagnose reproduce proofread test tell walk outline mention what why how where which who when
    is does did don't never avoid"""
)
# "Show me the queue" asks to look, and "Show the queue on the front page" asks for a feature.
_ALSO_FEATURES = words("show tell report print open")
_ASKING = words("me us what which why how where whether who")
_AUTHORING = words("add write fix extend update create cover correct improve expand edit reword")
_DESCRIPTIONS = words(
    """doc docs documentation readme changelog docstring docstrings guide runbook handbook glossary
    tutorial faq comment comments wiki diagram paragraph section mention note notes typo typos
    spelling wording grammar test tests spec specs unit"""
)
_NOT_VERBS = STOP_WORDS | words("every each other its")
_JOINTS = words("and then but plus before after so while also & + - — –")
# A verb's object ends at the first of these.
_AFTER_OBJECT = words("to for in on of that with about from so by as which explaining")
# These open a clause, although "go" is often filler and the others are no verbs.
_CLAUSE_OPENINGS = ("go with", "go for", "instead of", "rather than")
_BETWEEN_COMMANDS = r"(?:,| and| then| but| also| as well as)+ "
_QUOTED = r"""(?<!\w)(?:"[^"]*"|'[^']*')"""
_ASIDE = r"(?i)(?:^| )(?:instead of|rather than|without) "
_OPENING_ASIDE = r"(?i)^(?:instead of|rather than|without) .+?(?<! to) (?=(?:use|add|try|switch) )"


class Proposal(NamedTuple):
    """The clauses of one sentence that change something."""

    clauses: list[str]
    # Those clauses without what they remove, replace or turn down.
    brought_in: str

    @property
    def text(self) -> str:
        return " ".join(self.clauses)

    @property
    def names(self) -> list[str]:
        """The words of what it brings in, without the punctuation around them."""
        tokens = re.split(r"[\s,;—()`\"“”]+", self.brought_in.replace("’", "'"))
        return [token.strip(".:!?'*").removesuffix("'s") for token in tokens if token]


def commands_and_proposals(text: str) -> tuple[list[str], list[Proposal]]:
    """Split text into commands and proposals. A command may be alone, a clause or in backticks."""
    commands, prose = [], []
    if reads_as_command(text):
        commands.append(text)
        text = re.sub(_QUOTED, "", text)  # its arguments propose nothing
    for sentence in sentences(text):
        first, *others = re.split(_BETWEEN_COMMANDS, sentence.rstrip(".!?;"))
        commands += [part for part in (first, *others) if " " in part and reads_as_command(part)]
        prose.append(", ".join(others) if reads_as_command(first) else sentence)
    found = proposals("\n".join(prose))
    commands += [span for p in found for span in p.brought_in.split("`")[1::2] if " " in span]
    return list(dict.fromkeys(commands)), found


def proposals(text: str) -> list[Proposal]:
    found = []
    for sentence in sentences(text):
        if changing := [clause for clause in _clauses(sentence) if _changes_something(clause)]:
            found.append(Proposal(changing, " ".join(map(_brought_in, changing))))
    return found


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.!?;])\s+|\n+", text) if part.strip()]


def plain_words(clause: str) -> list[str]:
    """Return the clause's words in lower case, from the verb on."""
    tokens = [token.strip(".,;:!?()\"'`") for token in clause.lower().replace("’", "'").split()]
    for start, token in enumerate(tokens):
        if token not in _OPENERS or " ".join(tokens[start : start + 2]) in _CLAUSE_OPENINGS:
            return tokens[start:]
    return []


def main_part(clause: str) -> str:
    return re.split(_ASIDE, clause, maxsplit=1)[0]


def reads_as_command(text: str) -> bool:
    """Whether plain text looks like a shell command."""
    tokens = text.split()
    known = (programs.READERS, programs.PACKAGE_MANAGERS, programs.FILE_REMOVERS, programs.WRAPPERS)
    if not tokens or not tokens[0].islower() or not STOP_WORDS.isdisjoint(tokens[:3]):
        return False
    if tokens[0] in ("set", "sort", "go", "export", "open", "cut", "read", "find", "install"):
        return False
    has_option = any(token.startswith("-") and len(token) > 1 for token in tokens[1:4])
    return has_option or tokens[0] == "git" or any(tokens[0] in group for group in known)


def _clauses(sentence: str) -> list[str]:
    tokens = sentence.replace(" as well as ", " and ").split()
    found, start = [], 0
    for at in range(1, len(tokens)):
        joined = tokens[at - 1].lower() in _JOINTS or tokens[at - 1].endswith((",", ":"))
        if joined and _begins_with_verb(plain_words(" ".join(tokens[at : at + 6]))):
            found.append(" ".join(tokens[start:at]))
            start = at
    return [*found, " ".join(tokens[start:])]


def _begins_with_verb(tokens: list[str]) -> bool:
    """Whether the tokens start a clause, and do not continue a list as in "Redis and Kafka"."""
    if " ".join(tokens[:2]) in _CLAUSE_OPENINGS or tokens[:1] == ["without"]:
        return True
    if len(tokens) < 2 or not tokens[0].replace("'", "").isalpha() or tokens[0] in _NOT_VERBS:
        return False
    is_past = tokens[0].endswith("ed") and tokens[0] not in ("embed", "seed", "feed", "speed")
    lists_on = tokens[1] in ("and", "or", "for", "of", "from", "are", "is", "were")
    return tokens[0] in ("switch", "move", "migrate", "opt") or not (is_past or lists_on)


def _changes_something(clause: str) -> bool:
    verb, *rest = plain_words(clause) or [""]
    if verb in ("what", "why", "how") and rest[:1] in (["about"], ["if"], ["not"]):
        return True
    if verb in _ALSO_FEATURES or (verb == "read" and "from" in rest):
        return _ASKING.isdisjoint(rest[:3])
    if verb in _AUTHORING:
        return any(_DESCRIPTIONS.isdisjoint(thing[-2:]) for thing in _things(clause))
    return bool(verb) and verb not in _LOOKING and [verb, *rest[:1]] != ["do", "not"]


def _things(clause: str) -> list[list[str]]:
    """The words of each of the verb's objects: "add tests and Redis" has two."""
    tokens = plain_words(clause.replace(", ", " and "))[1:]
    listed = takewhile(lambda word: word not in _AFTER_OBJECT, tokens)
    return [list(run) for joint, run in groupby(listed, _JOINTS.__contains__) if not joint] or [[]]


def _brought_in(clause: str) -> str:
    clause = main_part(re.sub(_OPENING_ASIDE, "", clause))
    verb, *rest = plain_words(clause) or [""]
    if verb in REMOVING or [verb, *rest[:1]] in (["stop", "using"], ["take", "out"]):
        return " ".join(re.split(r" in favou?r of ", clause, maxsplit=1)[1:])
    if verb in ("replace", "swap"):
        return re.split(r" (?:with|for|by) ", clause, maxsplit=1)[-1]
    if verb in ("migrate", "switch", "move"):
        return re.sub(r" (?:from|off) .*?(?= to |$)", "", clause, count=1)
    return clause
