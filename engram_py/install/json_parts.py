"""Our MCP server and our hooks in a host's JSON settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from engram_py.install import json_text
from engram_py.install.part import Part

_NEW_FILE = "{}\n"
_SERVER = ("mcpServers", "engram")
# Hosts may reject unknown keys, so our entries carry no marker and are known by their command.
_OUR_COMMAND = re.compile(r"engram agent-hook [a-z-]+( \|\| echo '\{\}')?")
_TIMEOUT_SECONDS = 15


def hook_command(action: str) -> str:
    """Without the fallback, a teammate who lacks engram would have tool calls blocked."""
    return f"engram agent-hook {action} || echo '{{}}'"


class Hook(NamedTuple):
    event: str
    action: str
    matcher: str = ""


@dataclass(frozen=True)
class JsonServer(Part):
    role = "MCP server"
    entry: Mapping[str, Any]

    def added(self, text: str) -> str:
        return json_text.with_member(text if text.strip() else _NEW_FILE, _SERVER, self.entry)

    def removed(self, text: str) -> str:
        command = dict(json_text.parse(text).paths()).get((*_SERVER, "command"))
        if command is None or command.value != "engram":
            return text
        return _unless_bare(json_text.without(text, _SERVER))


@dataclass(frozen=True)
class JsonHooks(Part):
    role = "hooks"
    hooks: tuple[Hook, ...]
    # Handlers sit in groups that carry the matcher.
    grouped: bool = True
    typed: bool = True
    versioned: bool = False
    timeout_units_per_second: int = 1

    def added(self, text: str) -> str:
        text = text if text.strip() else _NEW_FILE
        if self.versioned:
            text = json_text.with_member(text, ("version",), 1)
        for hook in self.hooks:
            commands = (command for path, command in _commands(text) if path[1] == hook.event)
            if not any(f"agent-hook {hook.action}" in command for command in commands):
                text = json_text.with_element(text, ("hooks", hook.event), self._entry(hook))
        return text

    def removed(self, text: str) -> str:
        ours = [path for path, command in _commands(text) if _OUR_COMMAND.fullmatch(command)]
        # Last first, so that the earlier indexes stay true.
        for path in reversed(ours):
            group = dict(json_text.parse(text).paths()).get((*path[:3], "hooks"))
            text = json_text.without(text, path[:3] if group and len(group.items) == 1 else path)
        if ours and self.versioned and json_text.parse(text).value == {"version": 1}:
            # The host needs the version for as long as the file stays, if only for its comments.
            return text if _unless_bare(json_text.without(text, ("version",))) else ""
        return _unless_bare(text) if ours else text

    def _entry(self, hook: Hook) -> dict[str, Any]:
        handler: dict[str, Any] = {"type": "command"} if self.typed else {}
        handler["command"] = hook_command(hook.action)
        handler["timeout"] = _TIMEOUT_SECONDS * self.timeout_units_per_second
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [handler]} if self.grouped else handler | matcher


def _commands(text: str) -> list[tuple[tuple[str | int, ...], str]]:
    """Each handler's place under `hooks`, with its command."""
    return [
        (path[:-1], node.value)
        for path, node in json_text.parse(text).paths()
        if len(path) > 3 and (path[0], path[-1]) == ("hooks", "command")
        if isinstance(node.value, str)
    ]


def _unless_bare(text: str) -> str:
    return "" if text.strip() == "{}" else text
