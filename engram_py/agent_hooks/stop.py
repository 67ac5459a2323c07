"""The end of a turn: note where the work stands, and ask once about the session's drafts."""

from engram_py.agent_hooks import consent
from engram_py.agent_hooks.call import Call
from engram_py.hosts.base import Reply
from engram_py.model.text import counted
from engram_py.recall.resume.last_stop import Progress

REMINDER_OPENING = "engram: this session made"
_MOST_NAMED = 5


def on_stop(calls: list[Call]) -> Reply:
    # A subagent's end is not the end of the turn.
    replies = [_stop(call) for call in calls if not call.host.subagent_id()]
    return next(filter(None, replies), {})


def _stop(call: Call) -> Reply:
    session = call.session
    session.note("stopped", True)
    # A person's yes holds for the turn that it began.
    consent.withdraw(session)
    baseline = (noted := session.latest("baseline")) and Progress(*noted)
    now = call.project.progress()
    call.project.note_stop(baseline)
    has_recorded = baseline and now.newest_id > baseline.newest_id
    if not baseline or has_recorded:
        session.note("baseline", now)
    if has_recorded:
        # The agent has most likely put the same thing in its own words.
        session.note("recorded", True)
    drafted = session.values("drafted", since="recorded")
    wanted = call.project.config.capture_prompt and call.host.may_carry_on()
    if not drafted or not wanted or session.latest("asked"):
        return {}
    request = _request(call, drafted)
    # If the asking cannot be remembered, it could never end.
    if not request or not session.note("asked", True):
        return {}
    call.usage.count_tokens(request)
    return call.host.carry_on(request)


def _request(call: Call, drafted: list[str]) -> str:
    """Empty if all have been accepted or dismissed already."""
    from engram_py.learn.inbox import Inbox
    from engram_py.model.quoting import data_block, quote

    waiting = [draft for draft in Inbox(call.repository).drafts() if draft.id in drafted]
    if not waiting:
        return ""
    named = waiting[-_MOST_NAMED:]
    lines = data_block(f"- {draft.id}: {quote(draft.memory.title)}" for draft in named)
    return (
        f"{REMINDER_OPENING} {counted(len(waiting), 'draft')} that may be worth keeping.\n{lines}\n"
        f"Keep what will hold for later work with `engram inbox accept "
        f"{' '.join(draft.id for draft in named)}`, or with the MCP tool `inbox`, which can also "
        "reword it. Leave out what will not, and finish; this is asked only once."
    )
