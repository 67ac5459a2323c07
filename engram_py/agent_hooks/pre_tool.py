"""Before a tool runs: guard's verdict, given no more often than it helps."""

import os
from collections.abc import Sequence
from contextlib import suppress

from engram_py.agent_hooks.call import MOST_CHARACTERS, Call
from engram_py.agent_hooks.hosts import Cursor, Gemini, Reply
from engram_py.agent_hooks.session import key_of
from engram_py.agent_hooks.tools import action_of, tool_name
from engram_py.git.repository import worktree_holding
from engram_py.guard.facts.action import Action
from engram_py.guard.judgement import Judgement, Match
from engram_py.model.errors import UnreadableFile
from engram_py.model.verdict import Verdict
from engram_py.project import Project
from engram_py.store.folder import read_regular_file

_MOST_PLACES, _MOST_NOTES = 20, 3
# Stands for a memory's id, in the log of what has paused an action.
_RISK = "risk"
_RETRY = "If it still is the right thing, run it again and it will go through."
_WAIT = "It will be refused until the person has answered."


def on_pre_tool(call: Call) -> Reply:
    if call.host.event_name == "AfterTool":
        return call.tell()
    action = action_of(call.payload, call.project.repository, call.cwd)
    project = _project_for(call, action)
    if project is not call.project:
        action = action_of(call.payload, project.repository, call.cwd)
    judgement = project.judge(action)
    key = key_of(repr((action.command, action.edits)))
    if judgement.verdict >= Verdict.PAUSE and _shell_hook_will_ask(call):
        return {}
    if judgement.verdict == Verdict.ASK_HUMAN:
        return _needs_a_person(call, judgement, key)
    told = call.session.values("told", since="briefed")
    paused = call.session.values("paused")
    pausing = [
        match
        for match in judgement.matches
        if match.verdict == Verdict.PAUSE and [match.entry.id, key] not in paused
    ]
    risks = [] if [_RISK, key] in paused else judgement.pauses
    unread = [m for m in judgement.matches if m.entry.id not in told or m in pausing]
    call.session.note("told", *(match.entry.id for match in unread))
    asides = _asides(call, judgement, told)
    if not pausing and not risks:
        reminders = [match._replace(verdict=Verdict.READ_FIRST) for match in unread]
        text = _warning(judgement._replace(risks=()), reminders) if unread else ""
        reply = call.tell(text, *asides)
        # Gemini shows the person now, and the model gets it once the tool has run.
        return reply or ({"systemMessage": text} if text and isinstance(call.host, Gemini) else {})
    causes = [*(match.entry.id for match in pausing), *([_RISK] if risks else [])]
    remembered = call.session.note("paused", *([cause, key] for cause in causes))
    warning = _warning(judgement._replace(risks=risks), unread, _RETRY if remembered else "")
    text = "\n\n".join([warning, *asides])[:MOST_CHARACTERS]
    # A refusal that cannot be remembered would be repeated for ever.
    return call.host.deny(text) if remembered else call.tell(text)


def _asides(call: Call, judgement: Judgement, told: Sequence[int]) -> list[str]:
    """Notes on the files, and rules that could not be checked; each is given once."""
    given = [*told, *call.session.values("noted", since="briefed")]
    notes = [entry for entry in judgement.notes if entry.id not in given][:_MOST_NOTES]
    unchecked = [line for line in judgement.unchecked if line not in given]
    call.session.note("noted", *(entry.id for entry in notes), *unchecked)
    texts = [f"engram: {line}" for line in unchecked]
    if notes:
        from engram_py.model.quoting import cite, data_block, fact, headline_labels

        lines = [f"- {fact(entry, 200)} {cite(entry, headline_labels(entry))}" for entry in notes]
        texts.append(f"engram: notes on this file.\n{data_block(lines)}")
    return texts


def _project_for(call: Call, action: Action) -> Project:
    """An agent may work in another worktree of the clone, whose own memories then apply."""
    here = call.project.repository
    if os.path.isdir(os.path.join(here.common_dir, "worktrees")):
        places = [here.path(edit.path) for edit in action.edits] or [action.cwd]
        homes = {worktree_holding(here, place) for place in places[:_MOST_PLACES]}
        if len(homes) == 1 and (home := homes.pop()) and home.root != here.root:
            other = Project(home)
            other.patience = call.project.patience
            return other
    return call.project


def _needs_a_person(call: Call, judgement: Judgement, key: str) -> Reply:
    if call.host.can_ask:
        return call.host.ask(_warning(judgement, judgement.matches))
    # The person's answer holds until the end of the turn that it began.
    if key in call.session.values("answered", since="stopped"):
        return call.tell(_warning(judgement, judgement.matches, "Go on only if they agreed."))
    call.session.note("refused", key)
    return call.host.deny(_warning(judgement, judgement.matches, _WAIT))


def _shell_hook_will_ask(call: Call) -> bool:
    """Cursor fires twice for a command, and only the second hook can ask."""
    if (
        isinstance(call.host, Cursor)
        and not call.host.can_ask
        and tool_name(call.payload) == "shell"
    ):
        with suppress(OSError, UnreadableFile):
            settings = read_regular_file(call.project.repository.path(".cursor/hooks.json"), 2**20)
            ours = settings.partition(b'"beforeShellExecution"')[2].partition(b"]")[0]
            return b"agent-hook pre-tool" in ours
    return False


def _warning(judgement: Judgement, matches: Sequence[Match], closing: str = "") -> str:
    from engram_py.model.quoting import data_block

    shown = judgement._replace(matches=matches)
    advice = f"engram {shown.verdict.name}: {shown.recommended_action} {closing}".rstrip()
    lines = [f"- {match} Why: {match.reason}." for match in matches]
    while len(lines) > 1 and len(advice + data_block(lines)) >= MOST_CHARACTERS:
        lines.pop()
    return f"{advice}\n{data_block(lines)}" if lines else advice
