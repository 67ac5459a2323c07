"""The tools by which an agent gives a memory rules, and tries them."""

from typing import Any

from engram_py.mcp.call import Call, Tool
from engram_py.mcp.parameters import TRIGGER_ITEMS, Parameter, as_list, at_least
from engram_py.mcp.reply import Reply, headline, item_lines, paged
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import ADVICE_FIELDS
from engram_py.text.lines import counted

RULE_PARAMETERS = {
    **dict.fromkeys(("paths", "against", "fine"), Parameter("array")),
    "triggers": Parameter("array", items=TRIGGER_ITEMS),
    "drop": Parameter("array", "Triggers or examples to remove"),
}
_MOST_SHOWN, _MOST_COMMITS = 20, 1000
_LISTED = ("id", "title", "kind", "body", "paths", *ADVICE_FIELDS)


def _edit_rules(call: Call, id: int | str = 0, offset: int = 0, **given: Any) -> Reply:
    rules = {name: value for name, value in given.items() if value}
    if not id and not rules:
        return _lacking(call, offset)
    if not id or not rules:
        hint = "Give an id with triggers, against, fine, paths or drop; or nothing, for a list."
        raise EngramError("there is nothing to change" if id else "id is missing", hint=hint)
    rules["drop"] = as_list(rules.get("drop", []))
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


def _backtest(call: Call, id: int | str, commits: int = 100) -> Reply:
    tests = call.project.backtest(id, commits=min(at_least(0, "commits", commits), _MOST_COMMITS))
    [test] = tests
    counts = {"lines_total": len(test.lines), "commits_total": len(test.commits)}
    shown = test._replace(lines=test.lines[:_MOST_SHOWN], commits=test.commits[:_MOST_SHOWN])
    summary = (
        f"#{test.id}: {counted(len(test.failed_examples), 'example')} failed; it matches "
        f"{counted(len(test.lines), 'line')} today, and would have stopped {len(test.commits)} "
        f"of {counted(test.commits_tested, 'commit')}."
    )
    lines = [f'- {one.field} "{one.example}": {one.reason}' for one in test.failed_examples]
    lines += [f"- {one.path}:{one.line}: {one.text}" for one in shown.lines]
    lines += [f"- {one.commit[:7]} {one.subject} ({one.path})" for one in shown.commits]
    reply = Reply(shown.to_json() | counts, [summary], lines, test.warnings)
    return reply._replace(faults=tests.warnings)


BACKTEST = Tool(
    "backtest",
    "Try a memory's triggers on its examples, today's files and recent commits.",
    _backtest,
    {"id": Parameter("integer", required=True, is_ref=True), "commits": Parameter("integer")},
)
