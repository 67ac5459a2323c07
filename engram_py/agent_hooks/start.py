"""Session start: the briefing."""

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.hosts import Reply


def on_start(call: Call) -> Reply:
    if "trigger" in call.payload and "source" not in call.payload:
        # A hook before compaction cannot add context, so the next prompt brings the briefing.
        call.session.note("compacted", True)
        return {}
    call.session.clear_out_old()
    return call.host.context(briefing(call)) or {}


def briefing(call: Call) -> str:
    text = str(call.project.resume())
    call.session.note("briefed", True)
    call.session.note("branch", call.project.branch or "")
    if call.session.latest("baseline") is None:
        call.session.note("baseline", call.project.progress())
    return text
