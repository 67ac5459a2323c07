"""The briefing: when a session or a subagent starts, and again after compaction."""

from engram_py.agent_hooks import result
from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.result import begin_turn
from engram_py.agent_hooks.session import key_of
from engram_py.git.command import head_commit
from engram_py.git.tree_state import tree_state
from engram_py.hosts.base import Reply
from engram_py.recall.resume.last_stop import newest_memory_id, progress_at

# In tokens. A subagent has one job, and guard warns it of the rest as it works.
_SUBAGENT_BUDGET = 400
_WORKSPACE_BUDGET = 1500


def on_start(calls: list[Call]) -> Reply:
    for call in calls:
        call.session.clear_out_old()
        begin_turn(call)
    text = briefing(calls, calls[0].host.start_source())
    return (text and calls[0].host.context(text)) or {}


def on_compacting(calls: list[Call]) -> Reply:
    """This event cannot add context, so the next prompt or tool call brings the briefing."""
    for call in calls:
        call.session.note("compacted", True)
    return {}


def briefing(calls: list[Call], source: str) -> str:
    """Return the briefing's text, or '' if another hook is delivering it."""
    host, session = calls[0].host, calls[0].session
    occasion = (source, len(session.values("stopped")), len(session.values("compacted")))
    if host.fires_twice and not session.claim(repr(occasion)):
        return ""
    if len(calls) == 1:
        return _briefing_of(calls[0], source, _SUBAGENT_BUDGET if calls[0].subagent_id else None)
    share = max(_WORKSPACE_BUDGET // len(calls), _SUBAGENT_BUDGET // 2)
    return "\n\n".join(
        f"In {call.repository.root}:\n{_briefing_of(call, source, share)}" for call in calls
    )


def _briefing_of(call: Call, source: str, budget: int | None) -> str:
    session, project = call.session, call.project
    if source == "clear":
        session.note("task", "")
    task = (session.latest("task") or "") if source == "compact" else ""
    given = project.resume(task=task, budget=budget, host=call.host.name)
    text = str(given)
    call.usage.count_briefing(given)
    call.usage.count_tokens(text)
    session.note("briefed", True)
    session.note("branch", project.branch or "")
    if session.latest("baseline") is None and not call.subagent_id:
        commit = head_commit(call.repository) or ""
        session.note("baseline", progress_at(commit, newest_memory_id(call.repository)))
    if not task:
        return text
    from engram_py.model.quoting import quote

    return f'{text}\nengram: before compaction, the task was given as: "{quote(task)}"'


def on_delegating(call: Call) -> Reply:
    log = call.conversation
    subagent_id = key_of(repr((call.host.payload, len(log.values("subagents")))))
    log.note("subagents", [*(log.latest("subagents") or ()), subagent_id])
    subagent = Call(call.host, call.repository, call.cwd)
    subagent.usage = call.usage
    return call.host.brief_subagent(briefing([subagent], ""))


def on_delegated(call: Call) -> Reply:
    """Report a finished subagent's violations to its parent."""
    # The calls of subagents that run side by side all count as the newest one's.
    running = call.conversation.latest("subagents") or []
    call.conversation.note("subagents", running[1:])
    if not call.repository.is_git:
        return {}
    fresh = result.untold(call, result.violations(call, tree_state(call.repository)))
    if not fresh or not result.mark_told(call, fresh):
        return {}
    return call.tell(result.report(fresh))
