"""On a prompt: recall the few memories that match it strongly, and save the task."""

from engram_py.agent_hooks import consent, result
from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.noticing import notice
from engram_py.agent_hooks.start import briefing
from engram_py.agent_hooks.stop import REMINDER_OPENING
from engram_py.hosts.base import Reply, Said, is_notification
from engram_py.model.quoting import data_block
from engram_py.text.lines import clip
from engram_py.usage.log import RECALLED

_MOST_MEMORIES = 3
_TASK_CHARACTERS = 400
# Bytes count for scripts that put no spaces between words.
_TASK_WORDS, _TASK_BYTES = 4, 30
# Well past what is kept, so that a secret which straddles the cut is still seen whole.
_SCANNED_CHARACTERS = 4000


def on_prompt(calls: list[Call]) -> Reply:
    prompt = calls[0].host.prompt()
    for call in calls:
        result.begin_turn(call)
    # Some hosts send our own words back as a prompt, and that is no person speaking.
    if REMINDER_OPENING in prompt or result.OPENING in prompt or is_notification(prompt):
        return {}
    for call in calls:
        _keep_task(call, prompt)
        if not call.host.subagent_id():
            consent.note_reply(call.conversation, prompt)
            # No event marks the end of a subagent that the person interrupted.
            if call.conversation.latest("subagents"):
                call.conversation.note("subagents", [])
    if not calls[0].host.subagent_id():
        notice(calls[0], Said(prompt))
    overdue = _overdue_briefing(calls)
    texts = [text for call in calls for text in (_branch_notice(call), _recalled(call, prompt))]
    return calls[0].tell(*texts, briefing=overdue)


def _overdue_briefing(calls: list[Call]) -> str:
    host, session = calls[0].host, calls[0].session
    if session.values("compacted", since="briefed"):
        return briefing(calls, "compact")
    if (host.may_skip_start or host.subagent_id()) and not session.latest("briefed"):
        return briefing(calls, "")
    return ""


def _recalled(call: Call, prompt: str) -> str:
    told = call.session.values("recalled", since="briefed")
    fresh = [
        m
        for m in call.project.related(prompt)[:_MOST_MEMORIES]
        if m.entry.memory.file_path not in told
    ]
    call.session.note("recalled", *(match.entry.memory.file_path for match in fresh))
    call.usage.count(RECALLED, (match.entry for match in fresh))
    return data_block(f"- {match}" for match in fresh) if fresh else ""


def _keep_task(call: Call, prompt: str) -> None:
    """Save the prompt as the current task, for the briefing after compaction."""
    opening = prompt[:_SCANNED_CHARACTERS]
    # A few words, such as "thanks, commit that", go on with the task that there is.
    is_short = (
        len(opening.split()) < _TASK_WORDS and len(opening.encode(errors="replace")) < _TASK_BYTES
    )
    if opening.lstrip().startswith("<") or (is_short and call.session.latest("task")):
        return
    from engram_py.store.secrets import redacted

    call.session.note("task", clip(redacted(opening), _TASK_CHARACTERS))


def _branch_notice(call: Call) -> str:
    briefed, branch = call.session.latest("branch"), call.project.branch or ""
    if briefed is None or briefed == branch:
        return ""
    call.session.note("branch", branch)
    was, now = (clip(name, 80) or "a detached HEAD" for name in (briefed, branch))
    return (
        f"engram: the briefing was for {was}, and this is now {now}. Memory follows the "
        "branch, so run `engram resume` before relying on it."
    )
