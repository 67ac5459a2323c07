"""Reading a sentence for what it proposes."""

import re

from engram_py.guard.evidence.vocabulary import REMOVING
from engram_py.guard.facts import programs
from engram_py.guard.facts.programs import words
from engram_py.model.terms import STOP_WORDS

_OPENERS = words(
    """please let lets let's us i i'll i'm we we'll we're you can could would should will want need
    to going am are now first next then also just quickly and maybe go ahead try"""
)
_LOOKING = words(
    """read look inspect review explain describe summarise summarize list show find search grep
    check investigate understand study examine explore compare count measure profile trace print
    report document draft lint verify confirm audit browse view open skim scan locate identify
    diagnose reproduce proofread test tell walk outline what why how where which who when is does
    did"""
)
# "Show me the queue" asks to look, and "Show the queue on the front page" asks for a feature.
_ALSO_FEATURES = words("show tell report print open")
_ASKING = words("me us what which why how where whether who")
_CHANGING = words(
    """add use switch move replace remove delete drop change make set enable disable install put
    introduce adopt migrate upgrade rewrite create store turn run wipe purge truncate push deploy"""
)
_DOCUMENTS = words(
    """doc docs documentation readme changelog docstring docstrings guide runbook runbooks handbook
    glossary tutorial javadoc jsdoc rustdoc faq screenshot screenshots"""
)
# These mean writing only as the verb's object.
_WRITING = words(
    """comment comments wiki diagram paragraph mention note notes description descriptions typo
    typos spelling wording grammar"""
)
_TESTS = words("test tests spec specs testcase fixture fixtures")
_LOOKS = words(
    """padding margin margins spacing colour color colours colors font icon icons tooltip
    placeholder caption heading border corners alignment align wording logo favicon css styling
    alphabetically whitespace indentation reword capitalise capitalize bold hover italic wider
    narrower bigger larger smaller left-align right-align centre center taller darker lighter red
    green blue grey gray"""
)
_FURNITURE = words("link graph chart label badge")
# What follows these is what the proposal leaves behind, or its purpose.
_ASIDE = r" (?:instead of|rather than|so that|so|because|without) "

PROPOSES, COSMETIC, HARMLESS = "proposes", "cosmetic", "harmless"


def clauses(text: str) -> list[str]:
    """Split where a new action begins, so that reading first does not excuse what comes next."""
    found = []
    for sentence in re.split(r"(?<=[.!?;])\s+|\n+", text):
        start, tokens = 0, sentence.split()
        for at in range(1, len(tokens) - 1):
            joins = tokens[at] in ("and", "then") or tokens[at].endswith(",")
            if (
                joins
                and tokens[at + 1].lower() in _CHANGING
                and stance(" ".join(tokens[start:at][:30])) != PROPOSES
            ):
                found.append(" ".join(tokens[start : at + 1]))
                start = at + 1
        found.append(" ".join(tokens[start:]))
    return list(filter(None, found))


def plain_words(clause: str) -> list[str]:
    """Lower-cased, from the verb on."""
    tokens = [token.strip(".,;:!?()\"'`") for token in clause.lower().split()]
    start = next((n for n, token in enumerate(tokens) if token not in _OPENERS), len(tokens))
    return tokens[start:]


def stance(clause: str) -> str:
    tokens = plain_words(main_part(clause))
    if not tokens:
        return HARMLESS
    verb = tokens[0]
    asks_to_change = verb in ("what", "why", "how") and tokens[1:2] in (["about"], ["if"], ["not"])
    may_be_feature = verb in _ALSO_FEATURES or (verb == "read" and "from" in tokens)
    is_for_the_product = may_be_feature and _ASKING.isdisjoint(tokens[1:])
    if (verb in _LOOKING and not asks_to_change and not is_for_the_product) or verb in (
        "don't",
        "never",
        "avoid",
    ):
        return HARMLESS
    writes = not _WRITING.isdisjoint(tokens[:5]) and verb not in ("replace", "switch", "store")
    in_notes = tokens[-1] == "notes" and not {"in", "from", "of"}.isdisjoint(tokens[-4:])
    if writes or in_notes or not _DOCUMENTS.isdisjoint(tokens):
        return PROPOSES if _touches_stored_data(tokens) else HARMLESS
    if verb == "rename" and not {"local", "helper", "private"}.isdisjoint(tokens):
        return HARMLESS
    if (verb in REMOVING and "unused" in tokens[:3]) or (
        verb == "fix" and "warnings" in tokens[:4]
    ):
        return COSMETIC
    if not _TESTS.isdisjoint(tokens[1:6]):
        # How the tests are run can be a decision; writing one more cannot.
        if verb in ("add", "write", "fix", "extend", "update", "create", "cover"):
            return HARMLESS
        return COSMETIC
    adds_furniture = verb == "add" and not _FURNITURE.isdisjoint(tokens[:4])
    return PROPOSES if _LOOKS.isdisjoint(tokens) and not adds_furniture else COSMETIC


def _touches_stored_data(tokens: list[str]) -> bool:
    """Comments and notes can also be things that an application stores."""
    stored = ("table", "database", "column", "rows", "production", "cache", "bucket", "index")
    return (
        _DOCUMENTS.isdisjoint(tokens) and "typo" not in tokens and any(t in stored for t in tokens)
    )


def main_part(clause: str) -> str:
    return re.split(_ASIDE, clause, maxsplit=1)[0]


def brought_in(clause: str) -> str:
    """The clause without what it gets rid of."""
    verb, *rest = plain_words(clause) or [""]
    verb = (
        "remove"
        if [verb, *rest[:1]] == ["stop", "using"] or (verb == "take" and "out" in rest)
        else verb
    )
    if verb in ("replace", "swap") or (
        verb in ("migrate", "switch", "move") and " from " in clause
    ):
        parts = re.split(r" (?:with|for|by|to) ", clause.rpartition(" from ")[2], maxsplit=1)
        return parts[-1] if parts[1:] else clause
    return (
        " ".join(re.split(r" (?:and|then) ", clause, maxsplit=1)[1:])
        if verb in REMOVING
        else clause
    )


def reads_as_command(text: str) -> bool:
    """People give a command as plain text too."""
    tokens = text.split()
    known = (programs.READERS, programs.PACKAGE_MANAGERS, programs.FILE_REMOVERS, programs.WRAPPERS)
    if not tokens or not tokens[0].islower() or not STOP_WORDS.isdisjoint(tokens[:4]):
        return False
    has_option = any(token.startswith("-") and len(token) > 1 for token in tokens[1:4])
    is_known = tokens[0] == "git" or any(tokens[0] in group for group in known)
    return has_option or (
        is_known and tokens[0] not in ("set", "sort", "go", "export", "open", "cut")
    )
