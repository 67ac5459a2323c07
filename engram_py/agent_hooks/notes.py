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
    given += session.values("recalled", since="briefed")
    notes = list({entry.file_path: entry for entry in notes}.values())
    if notes and (task := session.latest("task")):
        from engram_py.guard.related import for_task

        notes = for_task(notes, task)
    fresh = [entry for entry in notes if entry.file_path not in given]
    if not fresh:
        return ""
    from engram_py.model.quoting import data_block, in_full

    shown = fresh[:_MOST_NOTES]
    call.usage.count(RECALLED, shown)
    session.note("noted", *(entry.memory.file_path for entry in shown))
    # What did not fit among several files' notes still comes when its file is opened alone.
    session.note("opened", list(paths))
    lines = [f"- {in_full(entry, 200)}" for entry in shown]
    subject = "these files" if len(paths) > 1 else "this file"
    return f"engram: notes on {subject}.\n{data_block(lines)}"
