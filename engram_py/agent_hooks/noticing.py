"""Passing what happens in a session to `learn`, and keeping what it notices."""

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.session import Session
from engram_py.hosts.base import SHELLS, Said, Used
from engram_py.learn.history import WORKED, Event, awaits_a_fix, may_hide_a_failure, may_teach


def notice(call: Call, happened: Said | Used) -> None:
    log = Session(call.repository, call.host.session_id(), f"{call.subagent_id}/work")
    history = [Event(*noted) for noted in log.values("event")]
    if isinstance(happened, Used) and _is_routine(happened, history):
        if awaits_a_fix(history):
            log.note("event", Event(WORKED))
        return
    from engram_py.store.config import load_config

    if not call.repository.keeps_state or not load_config(call.repository).capture_drafts:
        return
    from engram_py.learn.noticed import Noticed
    from engram_py.learn.work import observe

    events, observations = observe(call.repository, history, happened)
    log.note("event", *events)
    if call.conversation.note("noticed", *observations):
        Noticed(call.repository).add(observations)


def _is_routine(used: Used, history: list[Event]) -> bool:
    """Whether this is a successful command from which nothing can be learned."""
    if used.tool.kind not in SHELLS or used.failed:
        return False
    command = str(used.tool.arguments.get("command", ""))
    if may_hide_a_failure(command, used.failed, used.output):
        return False
    return "*** Begin Patch" not in command and not may_teach(history, command)
