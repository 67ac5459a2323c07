"""The lasting rules in what a person says, as opposed to steering for the task in hand."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engram_py.model.memory import Memory
from engram_py.model.text import clip
from engram_py.store.decoding import without_paste_marks

_TITLE_CHARACTERS, _LONGEST_RULE = 120, 500
# Past these, a message is a paste or a specification, and only its ends are the person's own.
_TYPED_LINES, _TYPED_CHARACTERS = 8, 1200
# Code blocks, a host's tagged text, quotations and indented lines.
_NOT_TYPED = r"(?ms)^\s*(```|~~~).*?(^\s*\1|\Z)|^<([\w-]+)[^>\n]*>.*?(</\3>|\Z)|^(>| {4}|\t)[^\n]*"
# A stop within quotation marks, code, a name or "e.g." ends no sentence.
_SENTENCE = r"""(?:`[^`]*`|"[^"]*"|“[^”]*”|\b(?:e\.g|i\.e|etc|vs)\.|[^.!?]|[.!?](?=\S))+[.!?]*"""
_OBJECTION = r"(?:no+|nope|wrong|stop|wait|actually|that'?s (?:wrong|not right)|not like that)"
_FILLER = r"(?:please|pls|also|and|but|so|oh|ok|okay|hey|btw|thanks|just|again|important|note)"
_INSISTING = r"(?:i told you(?: to)?|i(?: want|'d like) you to|make sure (?:that )?(?:you|to))"
# The words before a rule, such as "No, please".
_LEAD_IN = rf"(?i)(?:{_OBJECTION}\s*(?:[,.!:;–—-]+\s*|(?=we |don'?t |use |never ))"
_LEAD_IN += rf"|(?:{_FILLER}|{_INSISTING})\b[\s,.!:;–—-]+)*"
_LATER = r"for (?:the future|future \w+|later|next time)"
# A request to keep what follows, such as "Remember that" or "For next time:".
_REMEMBER = rf"""(?ix)(?: remember | keep\ in\ mind | bear\ in\ mind | make\ a\ note
    | (?:don'?t|never)\ forget(?=\ that|:) | (?:note\ )?{_LATER.replace(" ", "[ ]")}(?=[,:]) )\b
    (?:\ (?:this|that)(?=\s*[:,.–—-]|\ for\ |$)|\ that\b|\ to\b)?
    (?:\ {_LATER.replace(" ", "[ ]")})? [\s:,.–—-]*"""
# "Remember when we..." asks for nothing to be kept.
_RECOLLECTION = (
    r"(?i)(when|what|how|why|where|who|if|me|(we|i|you)'ve)\b"
    r"|the (time|last|\w+ (we|you|i))\b"
)
# "Remember our process" points at a rule, and states none.
_MENTION = r"(?i)(our|the|my|your)( \S+){1,2}$"
_FROM_NOW_ON = (
    r"(?i),? ?\b(from now on|from here on|going forward|^in (the )?future|henceforth)\b,?"
)
_HERE = r"(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase|team)"
# "Never push to main", but not "never mind" or "always fails".
_ABSOLUTE = rf"""(?ix)(?:{_HERE.replace(" ", "[ ]")},?\ )?
    (?:(?:we|you)\ (?:(?:should|must)\ )?)? (?:never|always|(?:don'?t|do\ not)\ ever),?[ ]
    (?!mind|seen|been|heard|thought|knew|had|got|was|saw|said|told|ran|did|the\b|a\b|(?!embed)\w+[^e]ed\b
    |\w+[^s\W]s\b|\w{{3,}}ing\b)"""
_DUTY = r"(?i)(\S+ ){1,5}(must|should) (always|never)\b"
_GENERAL_FACT = r"(?i)(?!(it|i|you|that|this|they)\b)(\S+ ){1,4}(is|are) (always|never) "
# A question in form only.
_REQUEST = r"(?i)^(?:can|could|would|will) you (?:please )?(remember (?:to|that) .*)\?$"
# "We use pnpm", "this repo doesn't use mocks".
_CONVENTION = r"""(?ix)(?:we|this\ (?:repo|repository|project|codebase))\ (?:(?:don'?t|doesn'?t
    |do\ not|does\ not|only|no\ longer)\ (?!need|know|have|want|care|see)\w+
    |(?:use|prefer|keep|put|run|write|store|name|require|deploy)s?)\b"""
_ORDER = r"(?i)(don'?t|do not|stop \w+ing|avoid|use|prefer|only|run|keep|put|write)\b"
_OBLIGATION = r"(?i)^(\S+ ){0,5}(always|never|should|must|use|want you to)\b"
# "Use pnpm" names a tool, and "use the second one" does not.
_CHOICE = r"(?i)(use|prefer|(don'?t|do not) use|stop using) (?!(the|an?|my|your|option|\w+ \d+)\b)"
_CONTRAST = r"(?i)\b(not|instead|rather than|never)\b|[,;] use\b"
# A ban outlasts the task if it speaks of a way of working, or of what a file is for good.
_STANDING_BAN = r"""(?ix)(?:don'?t|do\ not)\ (?!worry|bother|know|think|care|mind|see|need|have)
    .*(?: \b(?:generated|vendored|read-only|by\ hand|hard-?code|mock)\b
    | [,;]\ (?:always|never|this\ (?:repo|project)\ uses)\b )"""
# "Use pnpm instead of npm" sets one name against another.
_SWAP = r"(?i)(use|prefer) \D\S*,? (instead of|rather than|not|over) \D\S*( here)?$"
# "The API returns cents, not dollars", or "run tests with tox, not pytest"; not "I meant that".
_CORRECTED_FACT = r"""(?ix)(?: (?!(?:it|i|you|that|this|they)\b)(?:\S+\ ){1,4}
    (?:returns?|uses?|expects?|takes?|requires?|lives?|runs?|goes|go|belongs?)
    | (?:you|we)\ (?:should|must)\ use | (?:run|build|install|deploy)\ .*\bwith )
    \ .+(?:,\ not|\ instead\ of)\ """
# These limit an instruction to the task in hand.
_ONE_OFF = r"""(?ix)\b(?: for\ now | right\ now
    | this\ (?:time|once|one|pr|task|session|case|change)
    | today | tonight | tomorrow | yesterday | yet | for\ the\ moment | the\ other | that\ one
    | (?:when|once|after)\ you(?:'re|\ are)?\ (?:done|finish\w*) | afterwards
    | let's\ (?:first|try) | line\ \d+ )\b"""
# It points at something that only this conversation knows.
_POINTS = r"(?i)^(\S+ ){1,3}(it|that|this|those|these|them)\b(?! (repo|project|codebase))"
# How a sentence starts if it explains the one before it.
_REASON = r"(?i)(it|they|that|this|because|otherwise|use|we|the|our|ci)\b"


def rules_in(message: str) -> Iterator[Memory]:
    typed = re.sub(_NOT_TYPED, "", without_paste_marks(message).replace("’", "'").replace("\r", ""))
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    is_long = len(lines) > _TYPED_LINES or len(typed) > _TYPED_CHARACTERS
    for line in _own_lines(lines, is_long):
        sentences = [found.strip() for found in re.findall(_SENTENCE, line[:_TYPED_CHARACTERS])]
        opening = ""
        for sentence, following in pairwise([*sentences, ""]):
            sentence = f"{opening} {sentence}".strip()
            # "No." and "Remember this." belong to the next sentence.
            opening = sentence if _only_opens(sentence) else ""
            if rule := _rule(sentence, only_if_asked=is_long):
                explains = re.match(_REASON, following) and not following.endswith("?")
                reason = following if explains and not _rule(following) else ""
                yield _memory(rule, reason)


def _own_lines(lines: list[str], is_long: bool) -> Iterator[str]:
    """What follows a line with a closing colon is pasted, unless that line asks to keep it."""
    for place, line in enumerate(lines):
        if line.endswith(":") and not _rule(line):
            if _only_opens(line) and len(lines) - place <= _TYPED_LINES:
                yield from (f"{line} {item.lstrip('-*• ')}" for item in lines[place + 1 :])
            return
        if not is_long or place in (0, len(lines) - 1):
            yield line


def _only_opens(sentence: str) -> bool:
    rest = re.sub(_FROM_NOW_ON, "", _after(_REMEMBER, _after(_LEAD_IN, sentence)))
    return not rest.strip(" :.")


def _after(pattern: str, text: str) -> str:
    found = re.match(pattern, text)
    return text[found.end() :] if found else text


def _rule(sentence: str, only_if_asked: bool = False) -> str:
    """Without the words that lead up to it; empty if the sentence states none."""
    sentence = re.sub(_REQUEST, r"\1", sentence)
    sentence = re.sub(r"(?i)\bI(?:'ve)? told you not to\b", "No, don't", sentence)
    said = _after(_LEAD_IN, sentence)
    objects = bool(re.search(rf"(?i)\b{_OBJECTION}\b", sentence.removesuffix(said)))
    kept = _after(_REMEMBER, said)
    rule = re.sub(_FROM_NOW_ON, "", kept)
    is_asked = rule != said
    rule = _after(_LEAD_IN, rule.strip()).strip(" .!,:")
    # Words in quotation marks are somebody else's.
    own = re.sub(r'"[^"]*"|“[^”]*”|`[^`]*`', "X", sentence)
    if "?" in own or re.search(_ONE_OFF, own) or len(rule.split()) < 2:
        return ""
    if len(rule) > _LONGEST_RULE:
        return ""
    if re.match(_POINTS, rule) and len(rule.split()) < 6:
        return ""
    if kept != said:
        return "" if re.match(_RECOLLECTION, rule) or re.match(_MENTION, rule) else rule
    if is_asked:
        marker = re.search(_FROM_NOW_ON, _after(_LEAD_IN, own))
        instructs = re.match(_ORDER, rule) or re.search(_OBLIGATION, rule)
        return rule if marker and (marker.start() == 0 or instructs) else ""
    return rule if not only_if_asked and _lasts(rule, objects) else ""


def _lasts(rule: str, objects: bool) -> bool:
    if re.match(_ABSOLUTE, rule) or re.match(_DUTY, rule) or re.match(_STANDING_BAN, rule):
        return True
    if re.match(_SWAP, rule) or (objects and re.match(_CORRECTED_FACT, rule)):
        return True
    is_general = bool(re.search(rf"(?i)\b({_HERE}|ever|any ?more)\b", rule))
    # In a correction, a statement that is made general needs no other mark.
    if objects and (re.match(_GENERAL_FACT, rule) or re.search(rf"(?i)\b{_HERE}\b", rule)):
        return True
    contrasts = bool(re.search(_CONTRAST, rule))
    rule = _after(rf"(?i){_HERE},? ", rule)
    if re.match(_CONVENTION, rule):
        return objects or is_general or contrasts or bool(re.search(r"\bhere\b", rule))
    if re.match(_ORDER, rule) and (is_general or re.search(r"(?i)[,;:] we (use|never)\b", rule)):
        return True
    forbids = re.match(r"(?i)don|do not|stop", rule) and (contrasts or rule.endswith(" here"))
    return bool(re.match(_CHOICE, rule) and (objects or forbids) and not re.match(_POINTS, rule))


def _memory(rule: str, reason: str) -> Memory:
    # A first word such as `pnpm` or `src/app` may be a name, whose case matters.
    is_plain = re.match(rf"{_ORDER}|(always|never|we|you|the|in|all|our|this)\b", rule)
    stated = rule[0].upper() + rule[1:] if is_plain else rule
    return Memory(clip(stated, _TITLE_CHARACTERS), f"{stated}. {reason}".strip(), kind="constraint")
