"""The tool by which an agent reads drafts, rewords them, and accepts or dismisses them."""

from collections.abc import Iterator, Sequence
from typing import Any

from engram_py.learn.draft import Draft
from engram_py.learn.lost import frozen_among
from engram_py.learn.rewording import keeping_rules
from engram_py.mcp.call import Call, Tool
from engram_py.mcp.parameters import Parameter, as_list
from engram_py.mcp.reply import Reply, paged
from engram_py.mcp.rules import RULE_PARAMETERS
from engram_py.mcp.writing import saved
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.memory import ADVICE_FIELDS
from engram_py.text.lines import clip, counted

_ACTIONS = ("list", "reword", "accept", "dismiss")
_FIELD_WIDTH = 1000
_ASK_THE_USER = "That is the user's decision: ask them to run `engram inbox` in a terminal."


def _inbox(
    call: Call,
    action: str = "",
    drafts: object = (),
    all: bool = False,
    offset: int = 0,
    commit: bool = False,
    **given: Any,
) -> Reply:
    action = action.lower() or "list"
    names = coerce("topics", drafts)
    # Some clients fill every parameter, so an empty one changes nothing.
    changes = {name: value for name, value in given.items() if value}
    _check(action, names, all, changes)
    if changes:
        [draft] = call.project.inbox(names)
        _refuse(_left_to_a_person(call, "reword", [draft]))
        drop = [str(rule) for rule in as_list(changes.pop("drop", []))]
        call.project.reword_draft(draft.id, **keeping_rules(draft, changes, drop))
    if action in ("accept", "dismiss"):
        return _settle(call, action, names, commit)
    found = call.project.inbox(names or None)
    summary = f"{counted(len(found), 'draft')}, not in force until accepted."
    reply = paged(found, offset, summary if found else "The inbox is empty.", Draft.to_json, _lines)
    contexts = call.project.draft_contexts(found)
    pairs = zip(found, contexts, strict=True)
    warnings = [f"draft {draft.id}: {said}" for draft, about in pairs for said in about.warnings]
    return reply._replace(warnings=[*reply.warnings, *warnings], faults=contexts.warnings)


def _check(action: str, names: Sequence[str], everything: bool, changes: dict[str, Any]) -> None:
    if action not in _ACTIONS:
        hint = f"Use one of: {', '.join(_ACTIONS)}."
        raise EngramError(f"there is no action {clip(action, 30)!r}", hint=hint)
    if changes and action not in ("reword", "accept"):
        hint = "Set action to reword or accept."
        raise EngramError(f"{action} does not take {', '.join(changes)}", hint=hint)
    if action == "reword" and not changes:
        raise EngramError("there is nothing to change", hint="Give a title, a body or rules.")
    if changes and (len(names) != 1 or everything):
        raise EngramError("fields go with one draft", hint="Give its id alone in drafts.")
    if action != "list" and bool(names) == everything:
        raise EngramError(f"{action} which drafts?", hint="Give either drafts or all.")


def _lines(draft: Draft) -> Iterator[str]:
    yield f"- {draft.memory.title} (draft {draft.id}, {draft.memory.kind}, {draft.origin})"
    for name, text in draft.stated_fields():
        yield f"  {name}: {clip(text, _FIELD_WIDTH)}"


def _settle(call: Call, action: str, names: Sequence[str], commit: bool) -> Reply:
    """Without `names`, the whole inbox but for the drafts that are left to a person."""
    drafts = call.project.inbox(names or None)
    left = _left_to_a_person(call, action, drafts)
    if names:
        _refuse(left)
    ids = [draft.id for draft in drafts if draft.id not in left]
    reply = _accept(call, ids, commit) if action == "accept" else _dismiss(call, ids)
    warnings = [f"{reason}, so it stays in the inbox. {_ASK_THE_USER}" for reason in left.values()]
    return reply._replace(warnings=[*reply.warnings, *warnings])


def _left_to_a_person(call: Call, action: str, drafts: Sequence[Draft]) -> dict[str, str]:
    """The reason, by id, for each draft with which this action would undo a freeze."""
    if action == "accept":
        undoing = [draft for draft in drafts if draft.memory.unfreeze]
        return {draft.id: f"draft {draft.id} would lift a freeze" for draft in undoing}
    frozen = frozen_among(call.project.repository, drafts)
    return {draft.id: f"draft {draft.id} restores a frozen memory" for draft in frozen}


def _refuse(reasons: dict[str, str]) -> None:
    if reasons:
        raise EngramError("; ".join(reasons.values()), hint=_ASK_THE_USER)


def _accept(call: Call, names: Sequence[str], commit: bool) -> Reply:
    accepted = call.project.accept_drafts(names, commit=commit)
    results = [
        {"draft": draft.id, "id": one.id, "status": one.entry.status, "file_path": one.file_path}
        for draft, one in accepted.written
    ]
    data = {
        "results": results,
        "accepted": len(results),
        "known": [draft.id for draft in accepted.known],
        "refused": [{"draft": draft, "reason": reason} for draft, reason in accepted.refused],
        "waiting": len(call.project.inbox()),
    }
    lines = [f"Draft {draft} stays in the inbox: {reason}" for draft, reason in accepted.refused]
    lines += [f"Draft {draft.id} was recorded already." for draft in accepted.known]
    reply = saved(call, data, [one for _, one in accepted.written], lines)
    return reply._replace(warnings=accepted.warnings())


def _dismiss(call: Call, names: Sequence[str]) -> Reply:
    dismissed = [draft.id for draft in call.project.dismiss_drafts(names)]
    waiting = len(call.project.inbox())
    return Reply(
        {"dismissed": dismissed, "waiting": waiting},
        [f"Dismissed {counted(len(dismissed), 'draft')}; {waiting} left."],
    )


INBOX = Tool(
    "inbox",
    "List drafted memories, or reword, accept or dismiss (for good) them. Fields, as in remember, "
    "change one draft on reword or accept; triggers and examples are added.",
    _inbox,
    {
        "action": Parameter("string", choices=_ACTIONS),
        "drafts": Parameter("array", "Their ids"),
        "all": Parameter("boolean"),
        "offset": Parameter("integer"),
        **dict.fromkeys(("title", "body", "kind", *ADVICE_FIELDS), Parameter("string")),
        **RULE_PARAMETERS,
        "commit": Parameter("boolean"),
    },
    writes=True,
    only_adds=False,
)
