"""The agent hosts. Nothing outside this package names one or tests for one.

To add a host, add a module here that defines `HOST`, a subclass of `base.Host`.
"""

import os
from importlib import import_module
from typing import Any

from engram_py.hosts.base import Host, Payload, ToolCall

_FILES = sorted(os.listdir(os.path.dirname(__file__)))
_MODULES = [name[:-3] for name in _FILES if name.endswith(".py") and name[0].isalpha()]
HOSTS: list[type[Host]] = [
    import_module(f"{__name__}.{name}").HOST for name in _MODULES if name != "base"
]

# Hosts are told apart by guesswork, and a wrong guess must not leave an action unchecked.
# So every host's names for tools and arguments are understood, whoever sent them.
_TOOLS = {name: kind for host in HOSTS for name, kind in host.tools.items()}
_ARGUMENTS = {theirs: ours for host in HOSTS for theirs, ours in host.arguments.items()}


def sender_of(payload: Payload, usual_event: str) -> Host:
    """Environment variables are no guide: hosts set each other's, and run each other's hooks."""
    event = str(payload.get("hook_event_name") or usual_event)
    for host in HOSTS:
        if host.recognises(payload, event):
            return host(payload, event)
    return Host(payload, event)


def tool_call(host: Host) -> ToolCall:
    name, given = host.tool()
    return ToolCall(_TOOLS.get(name.lower(), ""), _renamed(given))


def _renamed(given: dict[str, Any]) -> dict[str, Any]:
    ours = {_ARGUMENTS[key]: value for key, value in given.items() if key in _ARGUMENTS and value}
    # An empty text counts too, as when a replacement deletes.
    ours = {_ARGUMENTS[key]: "" for key in given if key in _ARGUMENTS and given[key] == ""} | ours
    if isinstance(parts := ours.get("parts"), list):
        ours["parts"] = [_renamed(p) if isinstance(p, dict) else {"path": p} for p in parts]
    return ours


def running_agent() -> str:
    """The host that started this process, by its environment; empty if none did."""
    # Variables leak into nested agents, so the hosts that others are started from come last.
    for host in sorted(HOSTS, key=lambda host: host.starts_others):
        if host.is_running():
            return host.agent_name
    return ""


def announced_folder() -> str:
    """The project's folder, if a host has put it in the environment."""
    variables = (host.folder_variable for host in HOSTS if host.folder_variable)
    return next(filter(None, map(os.environ.get, variables)), "")
