"""The tools that only read."""

import json
from bisect import bisect_left
from functools import partial
from typing import Any

from engram_py.mcp.call import Call, Tool
from engram_py.mcp.parameters import Parameter, at_least
from engram_py.mcp.reply import (
    PAGE_BYTES,
    TEXT_BYTES,
    Reply,
    field_lines,
    fit_data,
    fit_lines,
    headline,
    item_lines,
    page,
)
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.finding import WarnedList
from engram_py.recall.resume.briefing import DEFAULT_BUDGET, Briefing
from engram_py.text.lines import CHARACTERS_PER_TOKEN, cost, counted
from engram_py.usage.log import RECALLED

_MOST_RESULTS = 1000
_MOST_EVENTS = 30
_MOST_CHANGES = 5
_LARGEST_BUDGET = 5000

_RECORD, _LINE, _TITLE, _NOTHING = range(4)
# One record for each this many tokens outlasts the other memories' detail.
_TOKENS_FOR_A_RECORD = 500


def _results(entries: WarnedList[Entry]) -> Reply:
    return Reply(
        {"results": [entry.as_result() for entry in entries]},
        [f"{counted(len(entries), 'memory', 'memories')}." if entries else "No memories match."],
        [line for entry in entries for line in item_lines(entry, entry.snippet)],
        faults=entries.warnings,
    )


def _filters(limit: int = 10, include_superseded: bool = False, **filters: str) -> dict[str, Any]:
    return {
        "limit": min(at_least(1, "limit", limit), _MOST_RESULTS),
        "include_hidden": include_superseded,
        **{name: value for name, value in filters.items() if value},
    }


def _search(call: Call, query: str, all_branches: bool = False, **filters: Any) -> Reply:
    found = call.project.search(query, all_branches=all_branches, **_filters(**filters))
    call.usage.count(RECALLED, found)
    return _results(found)


def _recent(call: Call, **filters: Any) -> Reply:
    return _results(call.project.recent(**_filters(**filters)))


def _get(call: Call, id: int | str, offset: int = 0) -> Reply:
    entry = call.project.show(id)
    call.usage.count(RECALLED, [entry])
    changes = call.project.changes_to(entry.id, personal=entry.memory.personal)[-_MOST_CHANGES:]
    body = page(entry.memory.body, at_least(0, "offset", offset))
    end, length = offset + len(body), len(entry.memory.body)
    head = [headline(entry), *field_lines(entry)]
    head += [line for change in changes for line in item_lines(change.entry, change.reason)]
    more = f"The body has {length} characters. For more, call get_memory with offset {end}."
    return Reply(
        entry.details()
        | {
            "body": body,
            "next_offset": end if end < length else None,
            "changes": [change.to_json() for change in changes],
        },
        [more] if end < length else [],
        [*fit_lines(head, (TEXT_BYTES - PAGE_BYTES) * 3 // 4), "", *body.split("\n")],
        faults=entry.warnings,
    )


def _status(call: Call) -> Reply:
    project = call.project
    status, root, branch = project.status(), project.repository.root, project.branch
    counts = f"{status.active} active and {status.superseded} superseded"
    return Reply(
        status._asdict() | {"root": root, "branch": branch},
        [f"{counts} in {root}" + (f", on branch {branch}." if branch else ".")],
        faults=status.warnings,
    )


def _guard(call: Call, text: str = "", files: object = (), **action: Any) -> Reply:
    paths = coerce("paths", files)
    if not (text.strip() or paths or any(map(action.get, ("command", "edit", "removed")))):
        raise EngramError("there is no action to check", hint="Give text, command, edit or files.")
    # Some clients fill every parameter, and an empty edit would hide that the files change.
    action["edit"] = action.get("edit") or None
    judgement = call.project.guard(text, files=paths, **action)
    call.usage.count_advice(judgement)
    lead = [f"{judgement.verdict.name}: {judgement.recommended_action}"]
    lead += [
        f"Risk ({risk.category}): {risk.message}."
        for risk in judgement.risks
        if risk != judgement.leading_risk
    ]
    if sure := judgement.confidence:
        lead.append(f"Confidence {sure.effective}%, {sure.band}: {sure.behaviour}")
    recalled = [
        f"- {match} Why: {match.reason}. Basis: {match.basis}." for match in judgement.matches
    ]
    recalled += [f"Note: {headline(entry)}" for entry in judgement.notes]
    recalled += [f"History: {headline(match.entry)}" for match in judgement.history]
    return Reply(judgement.to_json(), lead, recalled, judgement.warnings, faults=judgement.faults)


def _resume(call: Call, budget: int | None = None, **options: Any) -> Reply:
    tokens = DEFAULT_BUDGET if budget is None else min(budget, _LARGEST_BUDGET)
    briefing = call.project.resume(budget=tokens, **options)
    call.usage.count_briefing(briefing)
    return Reply(
        briefing.to_json(),
        # Without the block's first and last lines: the reply puts them around its warnings too.
        recalled=str(briefing).split("\n")[1:-1],
        fit=partial(within_budget, briefing, tokens),
        faults=briefing.faults,
    )


def _why(call: Call, subject: str) -> Reply:
    everything = call.project.why(subject)
    events = everything[-_MOST_EVENTS:]
    omitted = len(everything) - len(events)
    call.usage.count(RECALLED, (event.entry for event in events))
    recalled: list[str] = []
    for event in events:
        memory = event.entry.memory
        recalled += item_lines(event.entry, event.reason)
        if memory.supersedes and memory.kind != "change":
            recalled.append(f"  Supersedes: {', '.join(f'#{id_}' for id_ in memory.supersedes)}")
        if event.rejected:
            recalled.append(f"  Rejected: {event.rejected}")
    order = "Oldest first" + (f", after {omitted} that `engram why` shows." if omitted else ".")
    return Reply(
        {"results": [event.to_json() for event in events], "omitted": omitted},
        [order if events else "Nothing is recorded about that."],
        recalled,
        faults=everything.warnings,
    )


_FILTERS = {
    "topic": Parameter("string"),
    "kind": Parameter("string", "Such as attempt,trap"),
    "status": Parameter("string"),
    "file": Parameter("string", "Only about this path"),
    "limit": Parameter("integer", "Default 10"),
    "include_superseded": Parameter("boolean"),
}

RESUME = Tool(
    "resume",
    "The briefing: what holds, what failed and what comes next. Call it when starting work.",
    _resume,
    {
        "task": Parameter("string", "Puts what bears on it first"),
        "file": Parameter("string", "Puts its part of the repository first"),
        "budget": Parameter("integer", f"Tokens: 1500, at most {_LARGEST_BUDGET}"),
        "fast": Parameter("boolean", "Only git state and next action"),
    },
)
GET_MEMORY = Tool(
    "get_memory",
    "Read one memory in full.",
    _get,
    {
        "id": Parameter("integer", required=True, is_ref=True),
        "offset": Parameter("integer", "Continues a long body"),
    },
)
WHY = Tool(
    "why",
    "Tell how a memory came to stand, or what is known about a file.",
    _why,
    {"subject": Parameter("string", "Id, part of a title, or path", required=True)},
)
READING_TOOLS = (
    RESUME,
    Tool(
        "search_memories",
        "Search this branch's decisions, constraints, failed attempts and traps, best first. "
        "Use it before choosing an approach.",
        _search,
        {
            "query": Parameter("string", "Words or a question", required=True),
            **_FILTERS,
            "all_branches": Parameter("boolean", "Also search unmerged branches"),
        },
    ),
    Tool("recent_memories", "List the newest memories.", _recent, _FILTERS),
    GET_MEMORY,
    Tool(
        "guard",
        "Check a plan, command or edit against memory before acting. Runs nothing. Verdicts: "
        "PROCEED, READ_FIRST, PAUSE (failed or rejected before), ASK_HUMAN (stop and ask).",
        _guard,
        {
            "text": Parameter("string", "The plan, in a sentence"),
            "command": Parameter("string", "A shell command"),
            "edit": Parameter("string", "Lines to be added to files"),
            "removed": Parameter("string", "Lines to be taken out"),
            "files": Parameter("array", "Files it changes"),
            "confidence": Parameter("integer", "Yours, 0-100"),
        },
    ),
    WHY,
    Tool("memory_status", "Count the memories; name the folder and branch.", _status, {}),
)


# Some hosts show the model the structure alone, and a memory's whole record costs several times its
# line. So the least important give up their records first, then their detail, and then their lines.


def within_budget(briefing: Briefing, tokens: int, data: dict[str, Any]) -> dict[str, Any]:
    sections = briefing.sections
    records = {item.rank: item.to_json() for section in sections for item in section.items}
    least_first = sorted(records, reverse=True)
    leading = sorted(records)[: tokens // _TOKENS_FOR_A_RECORD]
    others = [rank for rank in least_first if rank not in leading]
    # Each step gives one memory a shorter form.
    savings = [(rank, _LINE) for rank in others]
    savings += [(rank, _TITLE) for rank in others]
    savings += [(rank, _TITLE) for rank in reversed(leading[1:])]
    savings += [(rank, _NOTHING) for rank in others]
    savings += [(rank, _TITLE) for rank in reversed(leading)]
    savings += [(rank, _NOTHING) for rank in reversed(leading)]

    def after(steps: int) -> dict[str, Any]:
        forms = dict.fromkeys(records, _RECORD) | dict(savings[:steps])
        shaped = []
        for section in sections:
            whole = [records[item.rank] for item in section.items if forms[item.rank] == _RECORD]
            lines = [
                item.text if forms[item.rank] == _LINE else item.shortest
                for item in section.items
                if forms[item.rank] in (_LINE, _TITLE)
            ]
            omitted = section.omitted + len(section.items) - len(whole)
            brief = {"omitted_in_brief": lines} if lines else {}
            shaped.append({"name": section.name, "items": whole, "omitted": omitted, **brief})
        warnings = data["warnings"][: len(savings) + len(data["warnings"]) - steps]
        return data | {"sections": shaped, "warnings": warnings}

    def fits(steps: int) -> bool:
        return cost(json.dumps(after(steps), ensure_ascii=False)) <= tokens * CHARACTERS_PER_TOKEN

    # The steps past the last saving drop warnings.
    needed = bisect_left(range(len(savings) + len(data["warnings"])), True, key=fits)
    return fit_data(after(needed))
