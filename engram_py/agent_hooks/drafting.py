"""Passing what happens in a session to `learn`, and its drafts to the inbox."""

from typing import TYPE_CHECKING

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.session import Session
from engram_py.hosts.base import SHELLS, Said, Used
from engram_py.learn.history import WORKED, Event, awaits_a_fix, may_hide_a_failure, may_teach

if TYPE_CHECKING:
    from engram_py.learn.draft import Draft


def draft_from(call: Call, happened: Said | Used) -> None:
    log = Session(call.repository, call.host.session_id(), f"{call.subagent_id}/work")
    history = [Event(*noted) for noted in log.values("event")]
    if isinstance(happened, Used) and _is_routine(happened, history):
        if awaits_a_fix(history):
            log.note("event", Event(WORKED))
        return
    from engram_py.store.config import load_config

    if not call.repository.keeps_state or not load_config(call.repository).capture_drafts:
        return
    from engram_py.learn.work import observe

    origin = f"{call.host.name or 'agent'} session {call.host.session_id()[:8]}".rstrip()
    events, drafts = observe(call.repository, history, happened, origin)
    if log.note("event", *events) and drafts:
        _keep(call, drafts)


def _is_routine(used: Used, history: list[Event]) -> bool:
    """A command that worked, and from which nothing can be learned."""
    if used.tool.kind not in SHELLS or used.failed:
        return False
    command = str(used.tool.arguments.get("command", ""))
    if may_hide_a_failure(command, used.failed, used.output):
        return False
    return "*** Begin Patch" not in command and not may_teach(history, command)


def _keep(call: Call, drafts: list["Draft"]) -> None:
    from engram_py.cache import access
    from engram_py.learn.inbox import MOST_PER_SOURCE, Inbox
    from engram_py.learn.known import Known

    inbox, known = Inbox(call.repository), access.read(call.repository, Known)
    seen = inbox.seen()
    fresh = [draft for draft in drafts if draft.id not in seen and not known.holds(draft)]
    waiting = [draft for draft in inbox.drafts() if draft.source == drafts[0].source]
    # Work goes on whether or not anybody empties the inbox, so the oldest make room.
    inbox.settle(waiting[: max(0, len(waiting) + len(fresh) - MOST_PER_SOURCE)])
    added, _ = inbox.add(fresh)
    call.conversation.note("drafted", *(draft.id for draft in added))
