"""Triggers for what a rule forbids in code spans.

Nobody is asked about these one by one, so only an outright ban of the code itself counts.
"Never call `save()` without a lock" and "do not rename `save()`" forbid something else.
"""

import glob
import re
from collections.abc import Iterator

from engram_py.learn.rules.wording import FOREIGN_NEVER, instructs, masked, plain, sentences
from engram_py.record.suggestions import triggers_for

# One code span, or a list of them. `masked` has turned each into a run of backticks.
_SPANS = r"(?P<spans>`+(?:(?:,? (?:or|and|nor) |, ?| ?/ ?)`+)*)"
# The words that forbid what follows.
_BAN = (
    r"(?:(?:^|[,:;(\u2014-] ?|\b(?:we|you|so|and|but|please) )"
    r"(?:never|don'?ts?|do not|avoid|no|not|forbidden|banned|prohibited|anti-?patterns?)"
    r"|\b(?:must|should|shall|may)(?: not| never|n't)|\bto avoid(?=:)|\binstead of|\brather than"
    rf"|{FOREIGN_NEVER}):?"
)
_USING = (
    r"us(?:e|ing)(?: of)?|run(?:ning)?|call(?:ing)?|add(?:ing)?|import(?:ing)?|install(?:ing)?"
    r"|introduce|write|leave|commit|pass|throw|raise|execute|invoke|depend on|rely on"
    r"|(?:commit|push) with"
    r"|verwenden?|utilise[rz]|us(?:es|ar|are)|использу\w+|使用"
)
_EDITING = r"(?:(?:hand-)?edit(?:ing)?|modify(?:ing)?|touch|change)(?: files (?:in|under))?"
# What may stand between a ban and its code without narrowing it.
_FILLER = (
    r"(?: (?:ever|do|following|of|these|the|an?|any|new|raw|bare|plain|direct|directly|manually"
    r"|deprecated|legacy|old|global|built-?in|native|standard|inline|ad-hoc"
    r"|package|library|module|command|function|flag))*"
)
# After the code, these make the ban one of a use, and not of the code.
# An agent has neither leave nor another machine, so those conditions always hold for it.
_CONDITIONS = (
    r"(?!without (?:\w+ )?(?:asking|approval|permission)"
    r"|from (?:a|your) (?:\w+ )?(?:laptop|machine))"
    r"(?:without|before|after|between|until|while|when|if|just|only|as|inside|within|with|from"
    r"|alone|twice|where|to|that|prefix|suffix|keywords?|on (?!main|master))\b"
)
_FORBIDDEN = (
    re.compile(
        rf"(?i){_BAN}{_FILLER} ?(?:(?P<verb>{_USING})|(?P<edit>{_EDITING}))?"
        rf"{_FILLER}:? ?{_SPANS}"
    ),
    # "Never use wildcard imports (`import *`)"
    re.compile(
        rf"(?i){_BAN} (?P<verb>{_USING})(?: (?!{_CONDITIONS})[\w-]+){{1,3}}"
        rf" (?:\((?:e\.g\.,? |like |such as )?|like |such as ){_SPANS}(?=[).;]|$)"
    ),
    re.compile(
        rf"(?i)^{_SPANS}[^`]*\b(?:never|do not|don't|must not be) (?P<edit>(?:hand-)?edit(?:ed)?)"
        r"(?: it| them)?(?: directly| by hand| manually| in place)?(?:\W*$|;| \u2014)"
    ),
    re.compile(rf"(?i)\bprefer `+[^`.;]* (?:over|to) {_SPANS}"),
    re.compile(rf"(?i)\b(?:use|favou?r) `+ over {_SPANS}"),
    re.compile(
        rf"(?i)(?:^|: ){_SPANS} (?:(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited"
        r"|not allowed)|(?:must|should) (?:not|never) be (?:used|called|run))"
    ),
)
# A condition in the reason that follows a ban does not narrow it.
_REASON = r" [\u2013-]+ |\b(?:because|since|as (?:it|they|this))\b"
_QUALIFIED = re.compile(rf"(?i)(?:(?!{_REASON})[^.;:,(\u2014])*?(?!{_REASON})\b{_CONDITIONS}")
_PATH = r"[\w.*-]*/[\w./*-]*|[\w.*-]*\.\w{1,5}"
# A bare word is in too many lines to be looked for as text, so it has to be known for what it is.
_PROGRAMS = ("npm", "npx", "yarn", "pnpm", "bun", "pip", "pip3", "poetry", "conda", "sudo")
_FUNCTIONS = ("eval", "exec", "print", "println", "panic", "unwrap", "alert", "sleep")
_KEYWORDS = ("var", "let", "null", "none", "unsafe", "enum", "else", "assert", "main", "as")
# What follows tells the type from the English word.
_TYPES = {"any": (": any[,;)=[]", "as any[,;)]"), "Any": (": Any[,)=]", "-> Any:")}
_SHORTEST, _LONGEST = 3, 70


def forbidden_triggers(rule: str) -> list[str]:
    """They have yet to pass a backtest."""
    said = _prose(rule)
    found = [trigger for sentence in said for trigger in _in_sentence(sentence)]
    return list(dict.fromkeys(found))


def allowed_examples(rule: str) -> list[str]:
    """Its other code spans. A trigger that fires on one of them would forbid the safe way."""
    said = _prose(rule)
    forbidden = {code for one in said for ban in _bans(one) for code in _code(one, ban)}
    spans = {code for one in said for code in re.findall(r"`([^`]+)`", one)}
    return [f"{sign} {code}" for code in sorted(spans - forbidden) for sign in "$+"]


def _prose(rule: str) -> list[str]:
    blocks = re.split(r"\n\s*(?:\n|[-*+] )", re.sub(r"(?s)```.*?```", "\n\n", rule))
    return [sentence for block in blocks for sentence in sentences(plain(block))]


def _bans(sentence: str) -> list[re.Match[str]]:
    return [ban for pattern in _FORBIDDEN for ban in pattern.finditer(masked(sentence))]


def _code(sentence: str, ban: re.Match[str]) -> list[str]:
    return re.findall(r"`([^`]+)`", sentence[ban.start("spans") : ban.end("spans")])


def _in_sentence(sentence: str) -> Iterator[str]:
    if re.match(r"(?i)(?:when|if|while|inside|within|for)\b", sentence):
        return
    # "It copies `a` rather than `b`" only describes.
    if not instructs(sentence) and not re.match(r"(?i)[^`]{0,30}:", sentence):
        return
    for ban in _bans(sentence):
        parts = ban.groupdict()
        before = ban.string[: ban.start("spans")]
        is_in_long_aside = before.count("(") > before.count(")") and len(before) > _LONGEST
        if _QUALIFIED.match(ban.string, ban.end()) or is_in_long_aside:
            continue
        for code in map(str.strip, _code(sentence, ban)):
            if parts.get("edit"):
                if re.fullmatch(_PATH, code):
                    yield f"edit:{code}"
            elif _SHORTEST <= len(code) <= _LONGEST:
                yield from _for_code(code, (parts.get("verb") or "").lower())


def _for_code(code: str, verb: str) -> list[str]:
    # Arguments that are left out stand for any.
    code = re.sub(r"\((?:\.\.\.|\u2026)\)$", "()", code)
    if "..." in code or not re.search(r"[^\W\d]{2}", code):
        return []
    if code in _TYPES:
        return [f"text:{use}" for use in _TYPES[code]]
    if re.fullmatch(r"--[\w-]+", code):
        return [f"command:* {code}"]
    if re.fullmatch(_PATH, code) and verb.startswith(("run", "execute")):
        return [f"command:{code}"]
    if re.fullmatch(r"[\w.]+\.\*", code):
        return [f"text:{code}("]
    if re.fullmatch(r"\.?\w+(?:\.\w+)+", code) and verb.startswith(("us", "call")):
        is_file = re.search(r"\.(?:md|json|ya?ml|toml|txt|lock|py|[jt]sx?|sh|xml|cfg|ini)$", code)
        return [] if is_file else [f"text:{glob.escape(code)}"]
    if not re.fullmatch(r"[a-z][a-z\d-]*", code):
        return triggers_for(code)
    if code in _PROGRAMS or verb.startswith("run"):
        return [f"command:{code}"]
    if code in _FUNCTIONS or verb.startswith("call"):
        return [f"text:{code}("]
    return [f"package:{code}"] if verb and code not in _KEYWORDS else []
