"""The notes on a file, given when an agent first opens or edits it."""

from collections.abc import Sequence

from engram_py.agent_hooks.call import Call
from engram_py.model.entry import Entry
from engram_py.usage.log import RECALLED

_MOST_NOTES = 3


def unopened(call: Call, paths: Sequence[str]) -> list[str]:
    opened = call.session.values("opened", since="briefed")
    fresh = [path for path in paths if [path] not in opened]
    return [] if fresh in opened else fresh


def notes_on(call: Call, paths: Sequence[str], notes: Sequence[Entry]) -> str:
    """`notes` come most specific first. Giving one does not use up its memory's warning."""
    session = call.session
    given = [*session.values("told", since="briefed"), *session.values("noted", since="briefed")]
    fresh = list(
        {
            entry.memory.file_path: entry for entry in notes if entry.memory.file_path not in given
        }.values()
    )
    if not fresh:
        return ""
    from engram_py.model.quoting import cite, data_block, fact, headline_labels

    shown = fresh[:_MOST_NOTES]
    call.usage.count(RECALLED, shown)
    session.note("noted", *(entry.memory.file_path for entry in shown))
    # What did not fit among several files' notes still comes when its file is opened alone.
    session.note("opened", list(paths))
    lines = [f"- {fact(entry, 200)} {cite(entry, headline_labels(entry))}" for entry in shown]
    subject = "these files" if len(paths) > 1 else "this file"
    return f"engram: notes on {subject}.\n{data_block(lines)}"
