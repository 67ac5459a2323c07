"""Whether one memory prescribes what another's trigger forbids."""

import re
from collections.abc import Iterator

from engram_py.contradictions.stance import Stance
from engram_py.guard.rules.patterns import command_matches, holds_text, names_package
from engram_py.model.paths import covers
from engram_py.model.triggers import Trigger
from engram_py.model.words import looks_like_code

_TYPES = ("command", "package", "text", "edit")
# In the present tense: a body also tells of what was once used, and why it was dropped.
_USING = re.compile(
    r"(?i)\b(?:(?:use|call|run|add|pass|install|import|set|edit|write|invoke|wrap|execute|put)s?"
    r"|(?:start|create|build|mark|load|read|send|declare|keep|do|is|are|goe)s?"
    r"|using|calling|running|with|via|through|to|by)\b"
)
_TURNING_AWAY = re.compile(r"(?i)\b(?:was|were|had|used to|would|replac\w+|dropp\w+|remov\w+)\b")
_BEFORE_PACKAGE = ("use", "uses", "using", "with", "via", "through", "add", "install", "adopt")
_EDITING = re.compile(r"(?i)\b(?:edit|change|update|patch|modify|write|add)s?\b")


def forbidding(stance: Stance) -> list[Trigger]:
    if stance.entry.status == "rejected" and stance.memory.status != "rejected":
        return []  # its triggers belong to a rule that was overruled
    triggers = map(Trigger.parse, stance.memory.triggers)
    return [
        trigger
        for trigger in triggers
        if trigger.type in _TYPES and trigger.pattern and not any(trigger[2:])
    ]


def prescribed_trigger(asker: Stance, refuser: Stance) -> Trigger | None:
    for trigger in forbidding(refuser):
        if trigger in forbidding(asker) or _fires(trigger, refuser.memory.instead):
            continue
        if any(_fires(trigger, text) for text in _prescriptions(asker)):
            return trigger
    return None


def _prescriptions(stance: Stance) -> Iterator[str]:
    yield stance.wanted_text
    if stance.entry.status != "rejected":
        yield f"use {stance.memory.instead}"
    for statement in stance.statements:
        if (verb := _USING.search(statement)) and not _TURNING_AWAY.search(statement):
            yield statement[verb.start() :]


def _fires(trigger: Trigger, text: str) -> bool:
    written = text.split()
    words = [word.strip("`,;").removesuffix(".").strip("`").removeprefix("./") for word in written]
    if trigger.type == "command":
        pattern = trigger.pattern.removeprefix("./")
        return any(command_matches(pattern, " ".join(words[n:])) for n in range(len(words)))
    if trigger.type == "package":
        return any(_is_package(trigger.pattern, name) for name in _possible_packages(words))
    if trigger.type == "edit":
        paths = [word for word in words if "/" in word or "." in word]
        return bool(_EDITING.search(text)) and any(covers(trigger.pattern, p) for p in paths)
    return _holds_code(trigger, text)


def _possible_packages(words: list[str]) -> Iterator[str]:
    """A plain word such as "requests" is a package only where something is being used."""
    for place, word in enumerate(words):
        is_used = place > 0 and words[place - 1].lower() in _BEFORE_PACKAGE
        if is_used or looks_like_code(word) or "-" in word or (place > 0 and word[:1].isupper()):
            yield word
            yield "-".join(words[place : place + 2])


def _is_package(pattern: str, name: str) -> bool:
    # Prose leaves out a publisher's prefix, as in org.example:name.
    unqualified = re.sub(r"^(?:com|org|io|net|github)\..*[.:/]", "", pattern)
    return names_package(pattern, name) or names_package(unqualified, name)


def _holds_code(trigger: Trigger, text: str) -> bool:
    pattern = trigger.pattern.strip()
    # Prose names a function without calling it, and a module without importing it.
    name = pattern.removesuffix("(").removesuffix("()").removeprefix("import ")
    if looks_like_code(name):
        pattern = name
    is_within_word = pattern[0].isalpha() and not re.search(
        rf"(?i)(?<![a-z]){re.escape(trigger.clue)}", text
    )
    return not is_within_word and holds_text(pattern, text)
