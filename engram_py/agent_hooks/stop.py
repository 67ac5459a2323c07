"""The end of a turn: note where the work stands, and ask once for what will last."""

from engram_py.agent_hooks import consent
from engram_py.agent_hooks.call import Call
from engram_py.hosts.base import Reply
from engram_py.recall.resume.last_stop import Progress

REMINDER_OPENING = "engram: before you finish"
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
    noticed = session.values("noticed", since="recorded")
    wanted = call.project.config.capture_prompt and call.host.may_carry_on()
    if not noticed or not wanted or session.latest("asked"):
        return {}
    request = _request(noticed)
    # If the asking cannot be remembered, it could never end.
    if not session.note("asked", True):
        return {}
    call.usage.count_tokens(request)
    return call.host.carry_on(request)


def _request(noticed: list[str]) -> str:
    from engram_py.model.quoting import data_block

    lines = data_block(f"- {text}" for text in list(dict.fromkeys(noticed))[-_MOST_NAMED:])
    return (
        f"{REMINDER_OPENING}: some of this may be worth remembering.\n{lines}\n"
        "If any of it will hold for later work, record it in your own words with the MCP tool "
        "`remember` or with `engram new`: what was done, why, the safe way, and a trigger where "
        "one fits. Memories are shared, so leave out whatever is private. If nothing will last, "
        "just finish. This is asked only once."
    )
