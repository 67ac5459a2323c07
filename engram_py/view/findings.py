"""Findings as the page words them, with links."""

import re
from collections.abc import Mapping
from typing import Any

from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding


def shown_finding(finding: Finding, entries_by_key: Mapping[str, Entry]) -> dict[str, Any]:
    message = finding.message[:1].upper() + finding.message[1:]
    return finding.to_json() | {"pieces": _pieces(message, entries_by_key)}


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
