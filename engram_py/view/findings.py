"""Findings as the page words them, with links."""

import re
from collections.abc import Mapping
from typing import Any

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.remedy import Remedy

# Their remedies are alternatives, each about one memory.
_DISAGREEMENTS = ("conflict", "contradiction", "parked")


def shown_finding(finding: Finding, entries_by_key: Mapping[str, Entry]) -> dict[str, Any]:
    message = finding.message[:1].upper() + finding.message[1:]
    shown = finding.to_json() | {"pieces": _pieces(message, entries_by_key)}
    if finding.code in _DISAGREEMENTS and finding.remedies:
        # The choices take the place of the sentence that offers them.
        shown["hint"] = "".join(finding.hint.partition("`")[0].rpartition(". ")[:2])
        shown["choices"] = [_choice(remedy, entries_by_key) for remedy in finding.remedies]
    return shown


def _choice(remedy: Remedy, entries_by_key: Mapping[str, Entry]) -> dict[str, Any]:
    words = remedy.commands[-1]
    verb, key, how = words[:3]
    entry = entries_by_key.get(key)
    label: list[str | dict[str, str]] = ["Keep both"]
    if how != "--keep-both":
        action = "Mark" if verb == "mark" else how.removeprefix("--").capitalize()
        label = [f"{action} ", {"key": key, "text": entry.title} if entry else f"#{key}"]
    if "--unfreeze" in words:
        label.append(" (overrules a freeze, so a person decides)")
    return {"pieces": label, "command": remedy.shell}


def _pieces(message: str, entries_by_key: Mapping[str, Entry]) -> list[str | dict[str, str]]:
    """Text, and a link wherever it names a memory that is on the page."""
    pieces: list[str | dict[str, str]] = []
    position = 0
    for mention in re.finditer(r"#(\d+)", message):
        entry, start = entries_by_key.get(mention[1]), mention.start()
        if not entry or start < position:
            continue
        written, shown = named(entry.memory), entry.title
        if not message.startswith(written, start):
            written = shown = mention[0]
        pieces += [message[position:start], {"key": mention[1], "text": shown}]
        position = start + len(written)
    return [*pieces, message[position:]]
