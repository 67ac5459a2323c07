"""After a tool has run: the memory that explains a failed command, and what can be learned."""

import os
import re

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.noticing import notice
from engram_py.agent_hooks.session import key_of
from engram_py.agent_hooks.successes import note_success
from engram_py.hosts import tool_call
from engram_py.hosts.base import READ, SHELLS, Reply, Used
from engram_py.usage.log import RECALLED

_MOST_MEMORIES = 3
# What these print is somebody's text, which may well quote an error.
_VIEWERS = (
    r"\s*(cat|sed|head|tail|nl|less|more|bat|awk|grep|rg|wc|sort|cd|engram"
    r"|git\s+(log|show|diff|grep|blame|status))(\s|$)"
)
_QUOTED = r"""'[^']*'|"[^"]*"|\d*>&\d"""


def on_post_tool(call: Call) -> Reply:
    host = call.host
    kind, arguments = tool = tool_call(host)
    # When a person allows an action that they were asked about, it comes to no second pre-tool.
    questioned = dict(call.session.values("questioned"))
    if questioned and (key := questioned.get(key_of(repr(tool)))):
        call.name_action(key)
    if kind not in ("", READ) and not host.was_cut_short():
        failure = host.failure()
        failed: bool | None = bool(failure)
        if failure and not host.reports_exit_status:
            failed = None  # it is only output, which may or may not tell of a failure
        used = Used(tool, call.cwd, failed, failure or host.output())
        notice(call, used)
        if kind in SHELLS:
            note_success(call, used)
    command = str(arguments.get("command", ""))
    output = host.failure() if kind in SHELLS else ""
    if output and not host.reports_exit_status:
        output = _without_what_was_viewed(command, output)
    return call.tell(_explanation(call, command, output) if output else "")


def _without_what_was_viewed(command: str, output: str) -> str:
    """If the command only displays text, keep just its programs' own error lines."""
    steps = [step for step in re.split(r"[;&|\n]", re.sub(_QUOTED, "", command)) if step.strip()]
    if not all(re.match(_VIEWERS, step) for step in steps):
        return output
    openings = tuple(f"{os.path.basename(step.split()[0])}: " for step in steps)
    return "\n".join(line for line in output.splitlines() if line.startswith(openings))


def _explanation(call: Call, command: str, output: str) -> str:
    told = call.session.values("explained", since="briefed")
    matches = call.project.explain_failure(command, output)[:_MOST_MEMORIES]
    fresh = [match for match in matches if match.entry.memory.file_path not in told]
    if not fresh:
        return ""
    from engram_py.model.quoting import data_block

    call.session.note("explained", *(match.entry.memory.file_path for match in fresh))
    call.usage.count(RECALLED, (match.entry for match in fresh))
    return f"engram: this failure has been seen before.\n{data_block(f'- {m}' for m in fresh)}"
