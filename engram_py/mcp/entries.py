"""Memories as lines for an agent to read."""

from collections.abc import Iterator

from engram_py.model.entry import Entry
from engram_py.model.fields import stated_fields
from engram_py.model.quoting import cite, headline_labels
from engram_py.model.text import clip

_FIELD_WIDTH = 1000


def headline(entry: Entry) -> str:
    return f"{clip(entry.title, 200)} {cite(entry, headline_labels(entry))}"


def item_lines(entry: Entry, gist: str) -> Iterator[str]:
    yield f"- {headline(entry)}"
    if gist:
        yield f"  {gist}"
    if entry.memory.instead:
        yield f"  Instead: {clip(entry.memory.instead, 300)}"
    if condition := entry.memory.retry_unless:
        # Half a condition could mean the opposite of the whole.
        if len(condition) > 300:
            condition = "its condition holds: get_memory"
        yield f"  Do not retry unless {condition}"
    if entry.retry_due:
        yield f"  {clip(entry.retry_notice, 300)}"


def field_lines(entry: Entry) -> Iterator[str]:
    for name, text in stated_fields(entry.details()):
        yield f"{name}: {clip(text, _FIELD_WIDTH)}"
