"""`engram agent-hook EVENT`. Whatever goes wrong, it prints one JSON object and exits 0.

Most firings have nothing to say, so the library is imported only once there may be something.
"""

import json
import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from engram_py.hosts import sender_of, tool_call
from engram_py.hosts.base import NO_HOOKS, READ, Host, Payload, Reply
from engram_py.model import limits
from engram_py.model.errors import EngramError

if TYPE_CHECKING:
    from engram_py.agent_hooks.call import Call

# Each with the hosts' usual name for it, for a payload that gives none.
EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "pre-tool": "PreToolUse",
    "post-tool": "PostToolUse",
    "stop": "Stop",
}
_END_BYTES = 1024 * 1024
_WAS_CUT = "engram_was_cut"


def run(arguments: list[str], folder: str | None = None) -> int:
    # No portable clock says when a process began, but Python's start is nearly all computing.
    started = time.perf_counter() - time.process_time()
    event = next((word for word in arguments if word in EVENTS), "")
    host = Host({}, EVENTS.get(event, ""))
    try:
        host = sender_of(_read_payload(), host.event)
        if not event:
            raise EngramError("no event was named", hint=f"Use one of: {', '.join(EVENTS)}.")
        moment = host.moment(event)
        if host.payload.get(_WAS_CUT) and moment == "pre-tool":
            raise EngramError("the payload is over the limit of 32 MB", hint="Write less at once.")
        calls = _calls(moment, host, folder)
        reply = _answer(moment, calls) if calls else {}
    except Exception as error:
        calls, reply = [], _failed(event, host, folder, error)
    with suppress(OSError):
        print(json.dumps(reply), flush=True)
    if calls:
        from engram_py.git.failure_log import logged

        with logged(calls[0].repository, "counting usage", Exception):
            _log_usage(calls, time.perf_counter() - started)
    return 0


def _read_payload() -> Payload:
    """Parse stdin. An oversized payload keeps its two ends, which hold the tool and any error."""
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(limits.HOOK_BYTES)
    end = b""
    while len(data) == limits.HOOK_BYTES and (more := sys.stdin.buffer.read(_END_BYTES)):
        end = ((end or data) + more)[-_END_BYTES:]
    if end:
        # Both cuts fall inside a long string, and are moved off any escape there.
        start = data[:_END_BYTES]
        start = start[:-6] + start[-6:].partition(b"\\")[0]
        data = start.rstrip(b"\\") + b" " + end.lstrip(b"\\")[1:]
    # Refusing a payload for a stray byte would let its action go unchecked.
    payload = json.loads(data.decode(errors="replace").lstrip("\ufeff")) if data.strip() else {}
    if not isinstance(payload, dict):
        raise EngramError("the payload is not a JSON object", hint="Check the hook's settings.")
    return payload | {_WAS_CUT: True} if end else payload


def _calls(moment: str, host: Host, folder: str | None) -> list["Call"]:
    if os.environ.get(NO_HOOKS) or not _may_matter(moment, host):
        return []
    from engram_py.agent_hooks.call import call_for_tool, calls_in_workspace

    if moment in ("pre-tool", "post-tool", "delegating", "delegated"):
        return [call_for_tool(host, folder)]
    return calls_in_workspace(host, folder)


def _answer(moment: str, calls: list["Call"]) -> Reply:
    if moment == "pre-tool":
        from engram_py.agent_hooks.pre_tool import on_pre_tool

        return on_pre_tool(calls[0])
    if moment == "post-tool":
        from engram_py.agent_hooks.post_tool import on_post_tool

        return on_post_tool(calls[0])
    if moment == "delegating":
        from engram_py.agent_hooks.start import on_delegating

        return on_delegating(calls[0])
    if moment == "delegated":
        from engram_py.agent_hooks.start import on_delegated

        return on_delegated(calls[0])
    if moment == "start":
        from engram_py.agent_hooks.start import on_start as handle
    elif moment == "compacting":
        from engram_py.agent_hooks.start import on_compacting as handle
    elif moment == "prompt":
        from engram_py.agent_hooks.prompt import on_prompt as handle
    else:
        from engram_py.agent_hooks.stop import on_stop as handle
    return handle(calls)


def _log_usage(calls: list["Call"], seconds: float) -> None:
    calls[0].usage.time_hook(seconds)
    for call in calls:
        call.log_usage()


def _may_matter(moment: str, host: Host) -> bool:
    """Whether the event needs handling. Some hosts ignore matchers, and send every tool call."""
    if moment == "pre-tool":
        return bool(tool_call(host).kind)
    if moment == "post-tool" and host.takes_context_before_tools:
        kind, arguments = tool_call(host)
        return kind not in ("", READ) and bool(arguments or host.failure())
    return bool(moment)


def _failed(event: str, host: Host, folder: str | None, error: Exception) -> Reply:
    from engram_py.agent_hooks.call import calls_in_workspace
    from engram_py.git.failure_log import described, log_failure
    from engram_py.store.folder import may_hold_a_freeze

    moment, problem = host.moment(event), described(error)[:300]
    with suppress(Exception):  # outside a repository there is nowhere to log it
        call = calls_in_workspace(host, folder)[0]
        log_failure(call.repository, event or "agent-hook", error)
        if moment == "pre-tool":
            from engram_py.agent_hooks.pre_tool import on_unchecked

            return on_unchecked(call, problem)
        if moment == "stop" and may_hold_a_freeze(call.repository):
            return host.tell_person(f"engram: this turn's changes are unchecked: {problem}.")
    if moment != "start":
        return {}
    notice = f"engram: memory is inactive in this session: {problem}. See `engram doctor`."
    return host.context(notice) or {}
