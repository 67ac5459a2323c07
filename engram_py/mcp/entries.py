"""Memories as lines for an agent to read."""

from collections.abc import Iterator

from engram_py.model.entry import Entry
from engram_py.model.fields import FIELDS
from engram_py.model.ids import age, utc_today
from engram_py.model.quoting import cite
from engram_py.model.text import clip

_IN_HEADLINE = ("id", "kind", "title", "status", "source_hash")
_FIELD_WIDTH = 1000


def headline(entry: Entry) -> str:
    # A change's status is its target's, and its title says so already.
    states = [] if entry.kind == "change" else entry.labels
    labels = [entry.kind, *states, age(entry.id, utc_today())]
    return f"{clip(entry.title, 200)} {cite(entry, labels)}"


def item_lines(entry: Entry, gist: str) -> Iterator[str]:
    yield f"- {headline(entry)}"
    if gist:
        yield f"  {gist}"
    if entry.memory.instead:
        yield f"  Instead: {clip(entry.memory.instead, 300)}"
    if condition := entry.memory.retry_unless:
        # Half a condition could mean the opposite of the whole.
        whole = len(condition) <= 300
        yield f"  Do not retry unless {condition if whole else 'its condition holds: get_memory'}"


def field_lines(entry: Entry) -> Iterator[str]:
    details = entry.details()
    names = [name for name in FIELDS if name not in _IN_HEADLINE]
    for name in ["file_path", "superseded_by", "rivals", "opposes", *names]:
        if value := details[name]:
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            label = "do not retry unless" if name == "retry_unless" else name
            yield f"{label}: {clip(text, _FIELD_WIDTH)}"
