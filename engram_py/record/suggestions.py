"""Triggers that a new memory's text suggests. They are offered, and never added unasked."""

import glob
import re
from collections.abc import Iterator

from engram_py.actions.effects import packages_added
from engram_py.actions.steps import steps_of
from engram_py.model.memory import Memory
from engram_py.model.prose import sections

# The kinds that say what not to do.
GUARDED_KINDS = ("decision", "constraint", "rejection", "attempt", "trap")
_MOST_CANDIDATES, _SHORTEST, _LONGEST = 6, 4, 70
# A code span, or a name that is plainly code without one.
_CODE = r"`([^`\n]+)`|(?<![\w./-])([A-Za-z][A-Za-z\d]*+_\w++)(?![/-]|\.\w)"
_CLAUSE_END = r"[.!?;:](?:\s|$)|\n\s*(?:\n|[-*] )"
# An order, and not a report such as "workers never see it".
_BAN = (
    r"(?:(?:^[\s*-]*|, |\b(?:we|so|and|but) )(?:never|don't|do not|avoid|no|not)|\bmust not)\b"
    r"(?: (?:use|run|call|set)\b)?"
)
_PASSED_OVER = r"\b(?:instead of|rather than)\b"
_REMEDY = (
    r"\b(?:than|instead|fix|always|prefer|in favou?r of|without|unless|except|only)\b"
    r"|(?:^\s*|, |\b(?:so|but|and) )(?:use|run|call|keep|set)\b"
)
# What follows these is a cause, a place or something to be kept, and not the thing to avoid.
_ASIDE = (
    r"\b(?:because|since|when|before|after|outside|in|needs?|requires?|broke|breaks"
    r"|remov\w+|delet\w+|drop\w*|skip\w*|omit\w*|forg[eo]t\w*|bypass\w*|replac\w+|missing)\b"
)
_REMEDY_LABELS = ("safe approach", "instead", "fix", "workaround")
_COMMAND = r"[a-z.][\w./-]* (?![=:<>!(])[^(){}]+"
_KEYWORDS = ("import", "from", "def", "class", "return", "await", "async", "new", "except", "raise")
_FILE_NAME = r"[\w.*-]*/[\w./*-]*|[\w.-]*\.[a-z]{1,4}"


def candidates(memory: Memory) -> list[str]:
    """From the code and commands on its forbidding side. They have yet to pass a backtest."""
    if memory.kind not in GUARDED_KINDS:
        return []
    safe = set(_safe_code(memory))
    avoided = [code for code in _forbidden_code(memory) if code not in safe]
    usable = [code for code in avoided if _SHORTEST <= len(code) <= _LONGEST]
    triggers = [trigger for code in usable for trigger in triggers_for(code)]
    return list(dict.fromkeys(triggers))[:_MOST_CANDIDATES]


def remedies(memory: Memory) -> list[str]:
    """The safe way, as examples on which no trigger should fire."""
    texts = [*_safe_code(memory), memory.instead]
    return [f"{sign} {text}" for text in texts if text for sign in "$+"]


def safe_commands(memory: Memory) -> list[str]:
    """The safe way's code, as command examples. A shell would run the code spans of its prose."""
    whole = "" if "`" in memory.instead else memory.instead
    return [f"$ {text}" for text in (*_safe_code(memory), whole) if text]


def _forbidden_code(memory: Memory) -> Iterator[str]:
    labelled = sections(memory.body)
    if memory.kind in ("attempt", "rejection"):
        # A body goes on to the cause and the fix, so only its opening says what was tried.
        for text in (memory.title, *(labelled.get(n, "") for n in ("tried", "proposed", ""))):
            yield from _code_until(f"{_REMEDY}|{_ASIDE}|{_BAN}", _clauses(text)[0])
    elif memory.kind == "trap" and (subject := re.match(r"(\w+ing )?`[^`]+`", memory.title)):
        yield from _code_until(_ASIDE, subject[0])
    for clause in _all_clauses(memory):
        if ban := _search(_bans(memory), clause):
            yield from _code_until(f"{_REMEDY}|{_ASIDE}", clause[ban.end() :])


def _safe_code(memory: Memory) -> Iterator[str]:
    labelled = sections(memory.body)
    for text in (memory.instead, *(labelled.get(label, "") for label in _REMEDY_LABELS)):
        yield from _code_until(_BAN, text)
    for clause in _all_clauses(memory):
        for part in _split(_bans(memory), clause):
            if remedy := _search(_REMEDY, part):
                yield from _code_in(part[remedy.end() :])


def _bans(memory: Memory) -> str:
    """What a decision passes over is to be avoided. What a failed attempt passed over is not."""
    return f"{_BAN}|{_PASSED_OVER}" if memory.kind in ("decision", "constraint") else _BAN


def _all_clauses(memory: Memory) -> list[str]:
    return [c for text in (memory.title, *sections(memory.body).values()) for c in _clauses(text)]


def _clauses(text: str) -> list[str]:
    return _split(_CLAUSE_END, text)


def _code_until(pattern: str, text: str) -> list[str]:
    return _code_in(_split(pattern, text)[0])


def _code_in(text: str) -> list[str]:
    return [(span or name).strip() for span, name in re.findall(_CODE, text)]


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, _masked(text), re.IGNORECASE)


def _split(pattern: str, text: str) -> list[str]:
    parts, start = [], 0
    for found in re.finditer(pattern, _masked(text), re.IGNORECASE):
        parts.append(text[start : found.start()])
        start = found.end()
    return [*parts, text[start:]]


def _masked(text: str) -> str:
    """Of the same length, with no words or punctuation left in its code spans."""
    return re.sub(r"`[^`\n]+`", lambda span: "`" * len(span[0]), text)


def triggers_for(code: str) -> list[str]:
    if re.fullmatch(_COMMAND, code) and code.split()[0] not in _KEYWORDS:
        packages = [name for step in steps_of(code, "/") for name in packages_added(step)]
        return [f"package:{name}" for name in packages] or [f"command:{glob.escape(code)}"]
    is_plain_word = code.isalpha() and (code[1:].islower() or code.isupper())
    if is_plain_word or re.fullmatch(_FILE_NAME, code):
        return []
    # `sleep()` names the function, whatever it is given.
    return [f"text:{glob.escape(code[:-1] if code.endswith('()') else code)}"]
