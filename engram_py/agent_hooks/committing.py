"""Before `git commit`: the result so far, while it is still easy to mend."""

from engram_py.actions.action import Action
from engram_py.actions.steps import steps_of
from engram_py.agent_hooks import deliveries, result
from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.consent import ask_person
from engram_py.git.tree_state import tree_state
from engram_py.guard.rules.exceptions import allowances_in_message
from engram_py.hosts.base import Reply

_PAUSE = "engram PAUSE: the changes to be committed meet recorded rules."
_RETRY = "If the commit still is right, run it again and it will go through."


def before_commit(call: Call, action: Action, key: str) -> tuple[Reply, str]:
    """Return the reply that stops the commit, if any, and the reminders to give otherwise."""
    steps = steps_of(action.command, action.cwd, powershell=action.powershell)
    commits = [step for step in steps if step.program == "git" and step.operands[:1] == ["commit"]]
    if not commits or not call.repository.is_git:
        return {}, ""
    messages = [text for step in commits for text in (*step.arguments, step.fed)]
    allowed = {one.memory_id for message in messages for one in allowances_in_message(message)}
    found = [
        one
        for one in result.violations(call, tree_state(call.repository))
        if not one.is_committed and not (one.takes_a_trailer and one.memory_id in allowed)
    ]
    if frozen := [one for one in found if one.is_frozen]:
        result.mark_told(call, frozen)
        opening = "engram ASK_HUMAN: the changes to be committed break a frozen rule."
        return ask_person(
            call, action, lambda end: result.report(frozen, f"{opening} {end}".strip())
        ), ""
    fresh = found if deliveries.is_second_delivery(call, key) else result.untold(call, found)
    if not fresh:
        return {}, ""
    if result.mark_told(call, fresh) and not all(one.is_reminder for one in fresh):
        deliveries.note_stop(call, key)
        return call.host.deny(f"{result.report(fresh, _PAUSE)}\n{_RETRY}"), ""
    return {}, result.report(fresh)
