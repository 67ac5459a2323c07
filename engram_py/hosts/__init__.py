"""The agent hosts. Nothing outside this package names one or tests for one.

To add a host, add a module here that defines `HOST`, a subclass of `base.Host`.
"""

import os
from collections.abc import Iterator
from itertools import chain

from engram_py.hosts.base import Host, Payload, ToolCall, renamed


def all_hosts() -> Iterator[type[Host]]:
    """By name. Each is imported only when reached, since a hook needs just its sender."""
    for file in sorted(os.listdir(os.path.dirname(__file__))):
        if file.endswith(".py") and file[0].isalpha() and file != "base.py":
            # importlib itself would take longer to import than the hosts do.
            yield __import__(f"{__name__}.{file[:-3]}", fromlist=["HOST"]).HOST


def sender_of(payload: Payload, usual_event: str) -> Host:
    """Environment variables are no guide: hosts set each other's, and run each other's hooks."""
    event = str(payload.get("hook_event_name") or usual_event)
    for host in all_hosts():
        if host.recognises(payload, event):
            return host(payload, event)
    return Host(payload, event)


def tool_call(host: Host) -> ToolCall:
    name, given = host.tool()
    kind, arguments = host.tools.get(name.lower()), renamed(given, host.arguments)
    if kind and arguments.keys() & {"command", "path"}:
        return ToolCall(kind, arguments)
    # Hosts are told apart by guesswork, and a wrong guess must not leave an action unchecked.
    tools: dict[str, str] = {}
    names: dict[str, str] = {}
    for other in all_hosts():
        tools |= other.tools
        names |= other.arguments
    if name.lower() in tools:
        return ToolCall(tools[name.lower()], renamed(given, names))
    from engram_py.hosts._other_tools import other_tool_call

    return other_tool_call(name, given)


def running_agent() -> str:
    """The host that started this process, by its environment; empty if none did."""
    return next((host.agent_name for host in _running()), "")


def likely_host(root: str) -> str:
    """The one that is running, or else the first that is set up in this project."""
    files = ((host, host.settings.hooks_file if host.settings else "") for host in all_hosts())
    set_up = (host for host, file in files if file and os.path.exists(os.path.join(root, file)))
    return next((host.name for host in chain(_running(), set_up)), "")


def _running() -> Iterator[type[Host]]:
    # Variables leak into nested agents, so the hosts that others are started from come last.
    hosts = sorted(all_hosts(), key=lambda host: host.starts_others)
    return (host for host in hosts if host.is_running())


def announced_folder() -> str:
    """The project's folder, if a host has put it in the environment."""
    variables = (host.folder_variable for host in all_hosts() if host.folder_variable)
    return next(filter(None, map(os.environ.get, variables)), "")
