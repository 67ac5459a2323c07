"""The tool by which an agent reads the brief, and answers it."""

from typing import Any

from engram_py.mcp.call import Call, Tool
from engram_py.mcp.parameters import Parameter, as_list, at_least
from engram_py.mcp.reply import Reply
from engram_py.model.errors import EngramError
from engram_py.text.lines import counted

# With the instructions, that stays under what a host takes in one result.
_PART_BYTES = 12_000


def _learn(
    call: Call,
    answer: Any = None,
    paths: Any = (),
    reverts: bool = False,
    sessions: bool = False,
    part: int = 1,
) -> Reply:
    if answer:
        return _verify(call, as_list(answer))
    from engram_py.learn.teaching import Request

    files = [str(path) for path in as_list(paths or [])]
    # An agent could otherwise read any file of the machine through the server.
    if any(call.project.repository.as_typed(path, call.project.start) is None for path in files):
        raise EngramError("a path is outside this repository", hint="Give paths from its root.")
    parts, _ = call.project.brief(Request(files, None, reverts, sessions), part_bytes=_PART_BYTES)
    if at_least(1, "part", part or 1) > len(parts):
        return Reply({"brief": "", "parts": len(parts)}, ["There is nothing more to read."])
    part = part or 1
    more = f" Then call it with part {part + 1}, of {len(parts)}." if part < len(parts) else ""
    text = f"{parts[part - 1]}\n\nCall learn with the array as answer.{more}"
    return Reply({"brief": text, "part": part, "parts": len(parts)}, work=text)


def _verify(call: Call, items: list[Any]) -> Reply:
    learned = call.project.answer(items)
    drafts = [
        {"draft": draft.id, "title": draft.memory.title, "matches": list(draft.matches)}
        for draft in learned.drafts
    ]
    lead = f"{counted(len(drafts), 'draft')} in the inbox, and {learned.refused} refused."
    lines = [f"- {origin}: {reason}" for origin, reason in learned.skipped]
    lines += [f"- Check {said}" for said in learned.warnings]
    lines += [f"- {said}" for draft in learned.drafts for said in draft.matches]
    return Reply(learned.to_json() | {"drafts": drafts}, [lead], lines)


LEARN = Tool(
    "learn",
    "Get the brief for drafting memories from rules files or reverts; then send your answer.",
    _learn,
    {
        "answer": Parameter("array", items={"type": "object"}),
        "paths": Parameter("array"),
        **dict.fromkeys(("reverts", "sessions"), Parameter("boolean")),
        "part": Parameter("integer"),
    },
    writes=True,
)
