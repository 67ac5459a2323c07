"""The end of a turn: check the result, save progress, and ask once to record what was learned."""

from engram_py.agent_hooks import consent, result
from engram_py.agent_hooks.call import Call
from engram_py.git.tree_state import TreeState, tree_state
from engram_py.hosts.base import Reply
from engram_py.recall.resume.last_stop import Progress, newest_memory_id, progress_at, save_stop
from engram_py.review.baseline import Violation
from engram_py.text.lines import inert, single_line

REMINDER_OPENING = "engram: before you finish"
_MOST_NAMED = 5


def on_stop(calls: list[Call]) -> Reply:
    replies = [_stop(call) for call in calls]
    return next(filter(None, replies), {})


def _stop(call: Call) -> Reply:
    # A subagent's end is not the end of the turn.
    ends_turn = not call.host.subagent_id() and not call.host.ends_subagent()
    if ends_turn:
        call.session.note("stopped", True)
        # A person's yes holds for the turn that it began.
        consent.withdraw(call.session)
    now = tree_state(call.repository) if call.repository.is_git else TreeState("", {})
    found = result.violations(call, now) if call.repository.is_git else []
    fresh = result.untold(call, found) if call.host.may_carry_on() else []
    if fresh and result.mark_told(call, fresh):
        text = result.report(fresh)
        call.usage.count_tokens(text)
        return call.host.carry_on(text)
    if not ends_turn:
        return {}
    if request := _request_to_record(call, now):
        return call.host.carry_on(request)
    if call.repository.is_git:
        result.end_turn(call)
    return _for_the_person(call, found)


def _for_the_person(call: Call, found: list[Violation]) -> Reply:
    shown = call.session.values("shown")
    frozen = [one for one in found if one.is_frozen and one.key not in shown]
    call.session.note("shown", *(one.key for one in frozen))
    lines = [f"- {inert(single_line(one.text))}" for one in frozen[:_MOST_NAMED]]
    opening = "engram: the agent's changes go against a frozen rule, which is yours to allow."
    return call.host.tell_person("\n".join([opening, *lines])) if frozen else {}


def _request_to_record(call: Call, now: TreeState) -> str:
    """Return the request to record memories, if due. Also saves progress for the next briefing."""
    session = call.session
    since = (noted := session.latest("baseline")) and Progress(*noted)
    newest_id = newest_memory_id(call.repository)
    save_stop(call.repository, now, since)
    has_recorded = since and newest_id > since.newest_id
    if not since or has_recorded:
        session.note("baseline", progress_at(now.head, newest_id))
    if has_recorded:
        # The agent has most likely put the same thing in its own words.
        session.note("recorded", True)
    noticed = session.values("noticed", since="recorded")
    if not noticed or session.latest("asked") or not call.host.may_carry_on():
        return ""
    # If the request cannot be logged, it would be repeated for ever.
    if not call.project.config.capture_prompt or not session.note("asked", True):
        return ""
    call.usage.count_tokens(request := _request(noticed))
    return request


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
