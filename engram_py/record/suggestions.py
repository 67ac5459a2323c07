"""Triggers that a new memory's text suggests. They are offered, and never added unasked."""

from engram_py.model.memory import Memory
from engram_py.model.prose import sections

_MOST = 3


def suggested_triggers(memory: Memory) -> list[str]:
    if memory.triggers or memory.kind not in ("attempt", "rejection", "trap", "constraint"):
        return []
    from engram_py.recall.guard.subject import OPENING, subject_of
    from engram_py.recall.guard.vocabulary import identifier_key, identifiers

    labelled = sections(memory.body)
    text = " ".join(
        [memory.title, *(labelled.get(k, "") for k in ("", "tried", "proposed", "rule"))]
    )
    subject = subject_of(memory)
    spans = [span for span in text.split("`")[1::2] if span not in memory.instead]
    found = [f"command:{span}" for span in spans if " " in span and span.split()[0].islower()]
    if memory.kind in ("attempt", "rejection"):
        names = [word.strip(".,:;`") for word in memory.title.split() if "_" not in word]
        proper = [
            n for n in names if identifier_key(n) in subject.turned_down & subject.names.keys()
        ]
        found += [
            f"package:{name.lower()}"
            for name in proper
            if len(subject.turned_down) <= 2 and not name.isupper()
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
