"""The tools that add files. None of them passes `unfreeze` to the library."""

from collections.abc import Sequence
from typing import Any

from engram_py.git.failure_log import logged
from engram_py.mcp.call import Call, Tool
from engram_py.mcp.parameters import Parameter, as_list, checked, field_parameter
from engram_py.mcp.reply import Reply, headline
from engram_py.model.errors import EngramError
from engram_py.model.fields import GIVEN_FIELDS
from engram_py.model.finding import Finding
from engram_py.model.memory import KINDS, STATUSES
from engram_py.record.marking import RESOLUTIONS
from engram_py.record.recorded import Recorded, hints, nearest_lines
from engram_py.text.lines import counted

_MOST_FILES_NAMED = 10
_COMMIT = {"commit": Parameter("boolean", "Commit just this")}
_MEMORY = {
    "title": Parameter("string", "The fact, in one line", required=True),
    "body": Parameter("string", "Markdown: why, and what was rejected", required=True),
    "kind": Parameter(
        "string",
        "Default decision; an attempt is one that failed",
        choices=tuple(kind for kind in KINDS if kind != "change"),
    ),
    # The client's own name stands for `agent`.
    **{name: field_parameter(name) for name in GIVEN_FIELDS if name != "agent"},
    # change_status lists the choices; once is enough.
    "status": field_parameter("status")._replace(choices=()),
    "private": Parameter("boolean", "Keep out of git"),
    "personal": Parameter("boolean", "The user's own, for all repositories"),
}
_BATCH_ITEM = _MEMORY | {"body": Parameter("string")}


def saved(
    call: Call, data: dict[str, Any], written: Sequence[Recorded], recalled: Sequence[str] = ()
) -> Reply:
    project = call.project
    # A write does not look for faults elsewhere in the store, and must not fail over them.
    faults: Sequence[Finding] = ()
    with logged(project.repository, "reading the store after a write", EngramError):
        faults = project.status().warnings
    root, branch = project.repository.root, project.branch
    note = _commit_note(written, in_git=project.repository.is_git)
    lead = [f"In {root}" + (f", on branch {branch}:" if branch else ":")]
    lead += [f"Saved #{one.id} as {one.file_path}" for one in written[:_MOST_FILES_NAMED]]
    if len(written) > _MOST_FILES_NAMED:
        lead.append(f"and {len(written) - _MOST_FILES_NAMED} more.")
    lead.append(note)
    if parked := [f"#{one.id}" for one in written if one.entry.status == "needs_review"]:
        lead.append(f"Parked, and not in force until a person decides: {', '.join(parked)}.")
    replaced = [f"#{one.id} replaces: {headline(e)}" for one in written for e in one.replaced]
    similar = [f"#{one.id} is similar to: {headline(e)}" for one in written for e in one.similar]
    lead += [f"Hint: {hint}" for hint in hints(written)]
    return Reply(
        data | {"root": root, "branch": branch, "note": note},
        lead,
        [*recalled, *replaced, *similar, *nearest_lines(written)],
        [warning for one in written for warning in one.warnings],
        faults=faults,
    )


def _commit_note(written: Sequence[Recorded], *, in_git: bool) -> str:
    shared = [one for one in written if not one.entry.memory.private]
    waiting = sum(not one.committed for one in shared)
    if not written:
        return "Nothing new was written."
    if all(one.entry.memory.personal for one in written):
        return "Personal: kept in the user's data folder, outside git."
    if not shared:
        return "Private: kept in this clone, outside git."
    if not in_git:
        return "This folder is not tracked by git."
    if not waiting:
        return "Committed."
    files = "The file still needs" if len(written) == 1 else f"{counted(waiting, 'file')} will need"
    return f"{files} committing."


def _remember(call: Call, title: str, **fields: Any) -> Reply:
    recorded = call.project.new(title, agent=call.agent, **fields)
    return saved(call, recorded.to_json(), [recorded])


def _handoff(call: Call, next: str, actions: object = None, **fields: Any) -> Reply:
    done = [str(action) for action in as_list(actions or [])]
    recorded = call.project.handoff(next, actions=done, agent=call.agent, **fields)
    return saved(call, recorded.to_json(), [recorded])


def _capture(call: Call, memories: object, commit: bool = False) -> Reply:
    items = []
    for number, item in enumerate(as_list(memories), 1):
        try:
            if not isinstance(item, dict):
                raise EngramError("it is not an object", hint="Give the arguments of remember.")
            items.append(checked(_BATCH_ITEM, item) | {"agent": call.agent})
        except EngramError as error:
            message = f"item {number}: {error.message}; nothing was written"
            raise EngramError(message, hint=error.hint) from None
    captured = call.project.capture(items, commit=commit)
    known = [f"Already recorded as #{d.id} ({d.status}): {d.title}" for d in captured.duplicates]
    return saved(call, captured.to_json(), captured.written, known)


def _change_status(
    call: Call,
    id: int | str,
    resolve: str = "",
    reason: str = "",
    commit: bool = False,
    **mark: Any,
) -> Reply:
    if not resolve:
        changed = call.project.mark(id, reason=reason, commit=commit, agent=call.agent, **mark)
    elif any(mark.values()):
        hint = "Leave out status, evidence and expires, or leave out resolve."
        raise EngramError("resolve goes with a reason alone", hint=hint)
    else:
        changed = call.project.resolve(id, resolve, reason=reason, commit=commit, agent=call.agent)
    return saved(call, changed.to_json(), changed.changes, [f"Now: {headline(changed.target)}"])


WRITING_TOOLS = (
    Tool(
        "remember",
        "Record a decision, failed attempt, trap or other fact that a later session needs and "
        "the code does not show. Guard needs paths, triggers, against, fine and instead. "
        "No secrets. The new file still needs committing.",
        _remember,
        _MEMORY | _COMMIT,
        writes=True,
    ),
    Tool(
        "capture",
        "Record several memories at once, all or none. Exact duplicates are dropped.",
        _capture,
        {
            "memories": Parameter(
                "array",
                "Each takes the fields of remember",
                required=True,
                items={
                    "type": "object",
                    "properties": {name: {"type": "string"} for name in ("title", "body", "kind")},
                    "additionalProperties": True,
                },
            ),
            **_COMMIT,
        },
        writes=True,
    ),
    Tool(
        "handoff",
        "Leave the next action before stopping. Commits and changed files are filled in.",
        _handoff,
        {
            "next": Parameter("string", "What to do first", required=True),
            "focus": Parameter("string"),
            "actions": Parameter("array", "What was done, with confidence: Fixed login=85"),
            "body": Parameter("string", "Notes"),
            **{
                name: _MEMORY[name]._replace(description="")
                for name in ("topics", "paths", "depends_on", "private")
            },
            **_COMMIT,
        },
        writes=True,
    ),
    Tool(
        "change_status",
        "Set a memory's status, resolve a conflict or question, or re-confirm it with evidence or "
        "expires. Freeze only when the user asks: only a person can unfreeze.",
        _change_status,
        {
            "id": Parameter("integer", required=True, is_ref=True),
            "status": Parameter("string", choices=STATUSES),
            "resolve": Parameter("string", "accept rejects its rivals", choices=RESOLUTIONS),
            "reason": Parameter("string"),
            "evidence": Parameter("array"),
            "expires": Parameter("string"),
            **_COMMIT,
        },
        writes=True,
    ),
)
