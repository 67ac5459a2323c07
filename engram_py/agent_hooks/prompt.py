"""A person's prompt: the few memories that it strongly calls up."""

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.hosts import Reply
from engram_py.agent_hooks.start import briefing
from engram_py.agent_hooks.stop import REMINDER_OPENING
from engram_py.model.quoting import data_block

_MOST_MEMORIES = 3


def on_prompt(call: Call) -> Reply:
    prompt = str(call.payload.get("prompt") or "")
    # Some hosts send our own reminder back as a prompt, and that is no person speaking.
    if REMINDER_OPENING in prompt:
        return {}
    call.session.note("answered", *call.session.values("refused", since="spoke"))
    call.session.note("spoke", True)
    if call.session.values("compacted", since="briefed"):
        return call.tell(briefing(call))
    told = call.session.values("recalled", since="briefed")
    fresh = [m for m in call.project.related(prompt)[:_MOST_MEMORIES] if m.entry.id not in told]
    call.session.note("recalled", *(match.entry.id for match in fresh))
    return call.tell(call.branch_notice(), data_block(f"- {m}" for m in fresh) if fresh else "")
