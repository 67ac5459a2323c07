"""Subagents of a host that does not name them: the tool call that runs one marks its span."""

from engram_py.agent_hooks import result
from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.session import key_of
from engram_py.git.tree_state import tree_state
from engram_py.hosts.base import Reply


def on_delegating(call: Call) -> Reply:
    from engram_py.agent_hooks.start import briefing

    log = call.conversation
    subagent_id = key_of(repr((call.host.payload, len(log.values("subagents")))))
    log.note("subagents", [*(log.latest("subagents") or ()), subagent_id])
    subagent = Call(call.host, call.repository, call.cwd)
    subagent.usage = call.usage
    return call.host.brief_subagent(briefing([subagent], ""))


def on_delegated(call: Call) -> Reply:
    """The subagent has gone, so its parent is told of what it broke."""
    # The calls of subagents that run side by side all count as the newest one's.
    running = call.conversation.latest("subagents") or []
    call.conversation.note("subagents", running[1:])
    if not call.repository.is_git:
        return {}
    fresh = result.untold(call, result.violations(call, tree_state(call.repository)))
    if not fresh or not result.mark_told(call, fresh):
        return {}
    return call.tell(result.report(fresh))
