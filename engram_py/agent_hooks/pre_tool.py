"""Before a tool runs: guard's verdict, a file's notes, and the check before a commit."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from engram_py.agent_hooks.call import MOST_CHARACTERS, Call
from engram_py.agent_hooks.session import key_of
from engram_py.git.failure_log import logged
from engram_py.git.repository import worktree_holding
from engram_py.hosts import tool_call
from engram_py.hosts.base import READ, Reply, ToolCall
from engram_py.model.entry import Entry
from engram_py.model.verdict import Verdict
from engram_py.usage.log import PAUSED, RECALLED, WARNED, is_on

if TYPE_CHECKING:
    from engram_py.actions.action import Action
    from engram_py.guard.judgement import Judgement, Match
    from engram_py.project import Project

_MOST_PLACES = 20
# Stands for a memory's file, in the log of what has paused an action.
_RISK = "risk"
_RETRY = "If it still is the right thing, run it again and it will go through."

_MOST_NOTES = 3

# The deliveries of one call come within this time of each other.
_TOGETHER_SECONDS = 2.0

_PAUSE = "engram PAUSE: the changes to be committed meet recorded rules."
_COMMIT_AGAIN = "If the commit still is right, run it again and it will go through."


def on_pre_tool(call: Call) -> Reply:
    tool = tool_call(call.host)
    return _before_reading(call, tool) if tool.kind == READ else _before_acting(call, tool)


def on_unchecked(call: Call, problem: str) -> Reply:
    """Reply when guard could not judge the action at all."""
    from engram_py.actions.action import Action
    from engram_py.guard.judgement import Judgement
    from engram_py.guard.rules.risk import unchecked
    from engram_py.store.folder import may_hold_a_freeze

    tool = tool_call(call.host)
    if tool.kind in ("", READ):
        return {}
    if may_hold_a_freeze(call.repository):
        risk = unchecked(f"{problem}, and a frozen rule may apply", stop=True)
        return _needs_a_person(call, Judgement(risks=[risk]), Action(command=repr(tool)))
    text = f"engram: this action is unchecked: {problem}. See `engram doctor`."
    return call.tell(text) or call.host.notice(text)


def _before_reading(call: Call, tool: ToolCall) -> Reply:
    briefing = _briefing_after_compaction(call)
    path = os.path.join(call.cwd, str(tool.arguments.get("path", "")))
    project = _project_holding(call, [path])
    inside = project.repository.relative(path)
    if not inside or not unopened(call, [inside]):
        return call.tell(briefing=briefing)
    notes = project.notes([inside])
    return call.tell(notes_on(call, [inside], notes), briefing=briefing)


def _before_acting(call: Call, tool: ToolCall) -> Reply:
    from engram_py.actions.tool_calls import action_of

    action = action_of(tool, call.repository, call.cwd)
    places = [call.repository.path(edit.path) for edit in action.edits] or [action.cwd]
    project = _project_holding(call, places)
    if project is not call.project:
        action = action_of(tool, project.repository, call.cwd)
    judgement = project.judge(action, has_run=partial(_has_run, call))
    key = key_of(repr((action.command, action.edits)))
    reminders = ""
    if "commit" in action.command and judgement.verdict != Verdict.ASK_HUMAN:
        there = call if project is call.project else Call(call.host, project.repository, call.cwd)
        refusal, reminders = before_commit(there, action, key)
        if refusal:
            return refusal
    if judgement.verdict == Verdict.ASK_HUMAN:
        _count_question(call, project, action, judgement, key)
        return _needs_a_person(call, judgement, action)
    causes = _causes_overridden(call, key)
    if causes:
        note_retry(call, key)
        call.name_action(key)
        overridden = [match for match in judgement.matches if _file_of(match) in causes]
        _keep_remedies(call, project, action, overridden)
        _accept_violations(call, overridden)
    pausing = [
        match
        for match in judgement.matches
        if match.verdict == Verdict.PAUSE and _file_of(match) not in causes
    ]
    risks = [] if _RISK in causes else judgement.pauses
    # A briefing changes what counts as told, so it comes first.
    briefing = "" if pausing or risks else _briefing_after_compaction(call)
    told = call.session.values("told", since="briefed")
    unread = [m for m in judgement.matches if m in pausing or _file_of(m) not in told]
    call.session.note("told", *map(_file_of, unread))
    asides = [reminders, *_unchecked(call, judgement), _notes(call, project, action, judgement)]
    news = judgement._replace(matches=unread, risks=risks)
    if pausing or risks:
        return _pause(call, key, news, pausing, asides)
    return _inform(call, news, asides, briefing)


def _has_run(call: Call, command: str) -> bool:
    from engram_py.agent_hooks.successes import has_run

    return has_run(call, command)


def _accept_violations(call: Call, overridden: Sequence[Match]) -> None:
    """Mark overridden violations as reported, so the check of the result does not repeat them."""
    from engram_py.review.baseline import Violation

    keys = (Violation.key_for(key) for match in overridden for key in match.violations)
    call.conversation.note("violation", *keys)


def _file_of(match: Match) -> str:
    return match.entry.memory.file_path


def _causes_overridden(call: Call, key: str) -> list[str]:
    """Return the causes of this action's earlier pauses, if the agent is now retrying it."""
    if is_second_delivery(call, key):
        return []
    return [cause for cause, paused_key in call.session.values("paused") if paused_key == key]


def _inform(call: Call, news: Judgement, asides: Sequence[str], briefing: str) -> Reply:
    if not news.matches:
        return call.tell(*asides, briefing=briefing)
    call.usage.count(WARNED, (match.entry for match in news.matches))
    text = _warning(news, [match._replace(verdict=Verdict.READ_FIRST) for match in news.matches])
    return call.tell(text, *asides, briefing=briefing) or call.host.notice(text)


def _pause(
    call: Call, key: str, news: Judgement, pausing: Sequence[Match], asides: Sequence[str]
) -> Reply:
    causes = list(map(_file_of, pausing))
    if news.risks:
        causes.append(_RISK)
    # Noted first, so that a hook which sees the pause also sees when it was made.
    if not is_second_delivery(call, key):
        note_stop(call, key)
    remembered = call.session.note("paused", *([cause, key] for cause in causes))
    warning = _warning(news, news.matches, _RETRY if remembered else "")
    text = "\n\n".join(filter(None, [warning, *asides]))[:MOST_CHARACTERS]
    # A refusal that cannot be remembered would be repeated for ever.
    if not remembered:
        call.usage.count(WARNED, (match.entry for match in news.matches))
        return call.tell(text)
    _count_pause(call, key, pausing, news.matches)
    call.usage.count_tokens(text)
    return call.host.deny(text)


def _count_pause(call: Call, key: str, pausing: Sequence[Match], shown: Sequence[Match]) -> None:
    call.name_action(key)
    call.usage.count(PAUSED, (match.entry for match in pausing))
    call.usage.count(WARNED, (match.entry for match in shown if match not in pausing))


def _count_question(
    call: Call, project: Project, action: Action, judgement: Judgement, key: str
) -> None:
    """Log an action that needs a person: as a pause the first time, then as a repeat."""
    if is_second_delivery(call, key):
        return
    if key in dict(call.session.values("questioned")).values():
        call.name_action(key)
        return
    note_stop(call, key)
    call.session.note("questioned", [key_of(repr(tool_call(call.host))), key])
    asking = [match for match in judgement.matches if match.verdict == Verdict.ASK_HUMAN]
    _count_pause(call, key, asking, judgement.matches)
    # Once the action has run, its edits can no longer be worked out.
    _keep_remedies(call, project, action, asking)


def _keep_remedies(call: Call, project: Project, action: Action, matches: Sequence[Match]) -> None:
    if matches and is_on(project.config):
        from engram_py.usage.remedies import add_remedies

        # A fault in counting must not cost the verdict.
        with logged(project.repository, "counting usage", Exception):
            add_remedies(call.usage, project.repository, action, matches)


def _briefing_after_compaction(call: Call) -> str:
    if not call.session.values("compacted", since="briefed"):
        return ""
    from engram_py.agent_hooks.start import briefing

    return briefing([call], "compact")


def _unchecked(call: Call, judgement: Judgement) -> list[str]:
    """Return a line for each rule that could not be checked, unless it was reported already."""
    given = call.session.values("noted", since="briefed")
    fresh = [line for line in judgement.unchecked if line not in given]
    call.session.note("noted", *fresh)
    return [f"engram: {line}" for line in fresh]


def _notes(call: Call, project: Project, action: Action, judgement: Judgement) -> str:
    """Return the notes on the files that the action changes or its command reads."""
    from engram_py.actions.effects import files_read

    read = files_read(action.command, action.cwd, project.repository) if action.command else []
    read = unopened(call, read)
    edited = unopened(call, [edit.path for edit in action.edits])
    # A command's own edits are known only to guard.
    on_edits = judgement.notes if edited or not action.edits else ()
    return notes_on(call, [*edited, *read], [*on_edits, *(project.notes(read) if read else ())])


def _project_holding(call: Call, places: Sequence[str]) -> Project:
    """Return the project of the worktree that holds `places`, since its own memories apply."""
    here = call.repository
    if os.path.isdir(os.path.join(here.common_dir, "worktrees")):
        homes = {worktree_holding(here, place) for place in places[:_MOST_PLACES]}
        if len(homes) == 1 and (home := homes.pop()) and home.root != here.root:
            return Call(call.host, home, call.cwd).project
    return call.project


def _needs_a_person(call: Call, judgement: Judgement, action: Action) -> Reply:
    from engram_py.agent_hooks.consent import ask_person

    return ask_person(call, action, partial(_warning, judgement, judgement.matches))


def _warning(judgement: Judgement, matches: Sequence[Match], closing: str = "") -> str:
    from engram_py.model.quoting import data_block

    shown = judgement._replace(matches=matches)
    advice = f"engram {shown.verdict.name}: {shown.recommended_action} {closing}".rstrip()
    lines = [f"- {match} Why: {match.reason}." for match in matches]
    while len(lines) > 1 and len(advice + data_block(lines)) >= MOST_CHARACTERS:
        lines.pop()
    return f"{advice}\n{data_block(lines)}" if lines else advice


def unopened(call: Call, paths: Sequence[str]) -> list[str]:
    opened = call.session.values("opened", since="briefed")
    fresh = [path for path in paths if [path] not in opened]
    return [] if fresh in opened else fresh


def notes_on(call: Call, paths: Sequence[str], notes: Sequence[Entry]) -> str:
    """Format the unseen `notes`, given most specific first. A noted memory can still warn later."""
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


def note_stop(call: Call, key: str) -> None:
    """Record when a call was stopped, so a duplicate delivery cannot pass a PAUSE as a retry."""
    call.session.note("held", [key, call.host.event, time.time()])


def note_retry(call: Call, key: str) -> None:
    """Record a retry, so that its duplicate deliveries count as retries too."""
    call.session.note("held", [key, "", 0])


def is_second_delivery(call: Call, key: str) -> bool:
    latest = {held: (event, at) for held, event, at in call.session.values("held")}
    if key not in latest:
        return False
    event, stopped_at = latest[key]
    # No portable clock says when a process began, but Python's start is nearly all computing.
    began_at = time.time() - time.process_time()
    if abs(began_at - stopped_at) > _TOGETHER_SECONDS:
        return False
    # A retry cannot begin before the refusal that it answers.
    return bool(began_at < stopped_at or event != call.host.event)


def before_commit(call: Call, action: Action, key: str) -> tuple[Reply, str]:
    """Return the reply that stops the commit, if any, and the reminders to give otherwise."""
    from engram_py.actions.steps import steps_of
    from engram_py.agent_hooks import result
    from engram_py.agent_hooks.consent import ask_person
    from engram_py.git.tree_state import tree_state
    from engram_py.guard.rules.exceptions import allowances_in_message

    steps = steps_of(action.command, action.cwd, powershell=action.powershell)
    commits = [step for step in steps if step.program == "git" and step.operands[:1] == ["commit"]]
    if not commits or not call.repository.is_git:
        return {}, ""
    messages = [text for step in commits for text in (*step.arguments, step.fed)]
    allowed = {one.memory_id for message in messages for one in allowances_in_message(message)}
    found = [
        one
        for one in result.violations(call, tree_state(call.repository))
        if not one.is_committed and not (one.takes_a_trailer and one.memory_id in allowed)
    ]
    if frozen := [one for one in found if one.is_frozen]:
        result.mark_told(call, frozen)
        opening = "engram ASK_HUMAN: the changes to be committed break a frozen rule."
        return ask_person(
            call, action, lambda end: result.report(frozen, f"{opening} {end}".strip())
        ), ""
    fresh = found if is_second_delivery(call, key) else result.untold(call, found)
    if not fresh:
        return {}, ""
    if result.mark_told(call, fresh) and not all(one.is_reminder for one in fresh):
        note_stop(call, key)
        return call.host.deny(f"{result.report(fresh, _PAUSE)}\n{_COMMIT_AGAIN}"), ""
    return {}, result.report(fresh)
