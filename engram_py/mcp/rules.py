"""The tool by which an agent gives guard rules for a memory that exists."""

from typing import Any

from engram_py.mcp.call import Call, Tool
from engram_py.mcp.entries import headline, item_lines
from engram_py.mcp.paging import paged
from engram_py.mcp.parameters import Parameter, as_list
from engram_py.mcp.reply import Reply
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import ADVICE_FIELDS
from engram_py.model.text import counted

RULE_PARAMETERS = {
    **dict.fromkeys(("paths", "triggers", "against", "fine"), Parameter("array")),
    "drop": Parameter("array", "Triggers or examples to remove"),
}
_LISTED = ("id", "title", "kind", "body", "paths", *ADVICE_FIELDS)


def _edit_rules(call: Call, id: int | str = 0, offset: int = 0, **given: Any) -> Reply:
    rules = {name: value for name, value in given.items() if value}
    if not id and not rules:
        return _lacking(call, offset)
    if not id or not rules:
        hint = "Give an id with triggers, against, fine, paths or drop; or nothing, for a list."
        raise EngramError("there is nothing to change" if id else "id is missing", hint=hint)
    rules["drop"] = [str(rule) for rule in as_list(rules.get("drop", []))]
    opened = call.project.open_for_edit(id)
    warnings = call.project.edit_rules(opened, **rules)
    entry, changed = opened.entry, warnings is not None
    return Reply(
        {"id": entry.id, "file_path": entry.file_path, "changed": changed},
        [f"{'Saved' if changed else 'Unchanged'}: {entry.file_path}"],
        [headline(entry)],
        warnings or (),
    )


def _lacking(call: Call, offset: int) -> Reply:
    entries = call.project.lacking_rules()
    summary = f"{counted(len(entries), 'memory', 'memories')} without rules."
    reply = paged(entries, offset, summary, _listed, lambda entry: item_lines(entry, ""))
    return reply._replace(faults=entries.warnings)


def _listed(entry: Entry) -> dict[str, Any]:
    details = entry.details()
    return {name: details[name] for name in _LISTED}


EDIT_RULES = Tool(
    "edit_rules",
    "Add triggers and examples, as in remember, to a memory that is not frozen; paths replaces. "
    "Without id, list those that lack rules.",
    _edit_rules,
    {
        "id": Parameter("integer", is_ref=True),
        **RULE_PARAMETERS,
        "retry_when": Parameter("array"),
        "offset": Parameter("integer"),
    },
    writes=True,
    only_adds=False,
)
