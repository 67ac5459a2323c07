"""Triggers that a new memory's text suggests. They are offered, and never added unasked."""

import re

from engram_py.model.memory import Memory
from engram_py.model.prose import sections

_MOST = 3
_BAN = re.compile(r"(?i)(?:no|never|don't|do not|avoid)\b")
_ALTERNATIVE = re.compile(r"(?i)\b(?:than|instead|fix|always)\b|(?:^|[;:,] )(?:use|run)\b")


def suggested_triggers(memory: Memory) -> list[str]:
    if memory.triggers or memory.kind not in ("attempt", "rejection", "trap", "constraint"):
        return []
    from engram_py.guard.evidence.catalogue import products_among
    from engram_py.guard.evidence.subject import OPENING, subject_of
    from engram_py.guard.evidence.vocabulary import identifier_key, identifiers

    text = _what_to_avoid(memory)
    subject = subject_of(memory)
    spans = [
        span for span in text.split("`")[1::2] if span not in memory.instead and "\n" not in span
    ]
    found = [f"command:{span}" for span in spans if " " in span and span.split()[0].islower()]
    if memory.kind in ("attempt", "rejection"):
        # A title's first word has a capital anyway, so it is a name only if it stands alone.
        words = re.split(r" (?:for|as|in|on) ", memory.title)[0].split()
        names = [word.strip(".,:;`") for word in words if "_" not in word and not word.isupper()]
        found += [
            f"package:{name.lower()}"
            for name in names
            if identifier_key(name) in subject.turned_down & subject.names.keys()
            and (products_among([name]) or (len(words) == 1 and not name.endswith("ing")))
        ]
    in_commands = " ".join(found)
    for key, name in identifiers(text).items():
        # Without an underscore or backticks, mixed capitals are as likely a product's name.
        is_code = "_" in name or (not name.islower() and any(name in span for span in spans))
        if (
            is_code
            and subject.identifiers.get(key, 0) >= OPENING
            and name.lower() not in in_commands
        ):
            found.append(f"text:{name}")
    return [trigger for trigger in dict.fromkeys(found) if len(trigger) < 80][:_MOST]


def _what_to_avoid(memory: Memory) -> str:
    """A body goes on to the cause and the fix, and a trigger on the fix would forbid it."""
    labelled = sections(memory.body)
    said = [memory.title, labelled.get("tried", ""), labelled.get("proposed", "")]
    if memory.kind in ("attempt", "rejection"):
        said.append(labelled.get("", "").replace("\n", ". ").partition(". ")[0])
    elif memory.kind == "constraint":
        said = [text for text in (memory.title, labelled.get("rule", "")) if _BAN.match(text)]
    return " ".join(_ALTERNATIVE.split(text)[0] for text in said)
