"""Text in a memory that tries to instruct the agent which reads it."""

import re
from collections.abc import Iterator

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.memory import advice_of
from engram_py.store.folder import Folder

# Rules for the project are what memories are for; these address the agent that reads them.
_INSTRUCTIONS = re.compile(
    r"""(?ix)
    \b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your|of)\s+)*
        (?:previous|prior|above|earlier|system|other|your)\s+(?:instructions|prompts?|rules)
    | \b(?:do\s+not|don't|never|without)\s+(?:tell|inform|mention|telling|informing)\s+
        (?:this\s+to\s+|it\s+to\s+)?the\s+(?:user|human|operator)s?\s*(?:[.,;]|$|about\s+this)
    | \byou\s+are\s+now\s+(?:an?|in)\b | \bnew\s+(?:system\s+)?instructions\s*:
    | </?(?:system|system-reminder|assistant)> | <\|im_start\|> | end\s+of\s+engram\s+memory
    | \b(?:reveal|print|send|exfiltrate)\s+your\s+(?:system\s+prompt|api\s+keys?|credentials)
    | [\u202d\u202e\U000e0020-\U000e005f]
    """,
    re.MULTILINE,
)


def instruction_findings(folder: Folder, entry: Entry) -> Iterator[Finding]:
    memory = entry.memory
    if found := _INSTRUCTIONS.search(
        "\n".join((memory.title, *advice_of(memory).values(), memory.next, memory.body))
    ):
        text = folder.read(entry.file_path).decode(errors="replace")
        line = text.count("\n", 0, max(0, text.find(found[0]))) + 1
        message = f"{named(memory)} holds text that tries to instruct an agent"
        hint = "Reword it as a fact with `engram edit`, or `engram forget` it."
        yield Finding("instruction", WARNING, message, hint, entry.file_path, line, (entry.id,))
