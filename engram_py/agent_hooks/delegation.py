"""Subagents of a host that does not name them: the tool call that runs one marks its span."""

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.session import key_of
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
    # The calls of subagents that run side by side all count as the newest one's.
    running = call.conversation.latest("subagents") or []
    call.conversation.note("subagents", running[1:])
    return {}
