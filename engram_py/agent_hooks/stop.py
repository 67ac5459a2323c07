"""The end of a turn: note where the work stands, and ask once for what was learned."""

from engram_py.agent_hooks import consent
from engram_py.agent_hooks.call import Call
from engram_py.hosts.base import Reply
from engram_py.model.text import counted
from engram_py.recall.resume.last_stop import Progress

REMINDER_OPENING = "engram: this session made"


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
    now, commits = call.project.progress(), call.project.note_stop(baseline)
    if not baseline or now.newest_id > baseline.newest_id:
        # What came before is not this session's, or has been recorded.
        session.note("baseline", now)
        return {}
    wanted = call.project.config.capture_prompt and call.host.may_carry_on()
    # If the asking cannot be remembered, it could never end.
    if not commits or not wanted or session.latest("asked") or not session.note("asked", True):
        return {}
    return call.host.carry_on(
        f"{REMINDER_OPENING} {counted(commits, 'commit')} and recorded nothing. If you settled "
        "a decision or saw an attempt fail, record it (`engram new`, or the remember tool). If "
        'work remains, leave `engram handoff --next "..."`. If there is nothing worth keeping, '
        "just finish; this is asked only once."
    )
