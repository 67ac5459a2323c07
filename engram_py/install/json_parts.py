"""Our MCP server and our hooks in a host's JSON settings."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engram_py.hosts.base import INACTIVE, Hook, Host, Settings
from engram_py.install import json_text
from engram_py.install.part import Part

_NEW_FILE = "{}\n"
# Passes our reply, which is one line, and not the usage text of another program named engram.
_FILTER = " | grep -x '{.*}'"
# Hosts may reject unknown keys, so our entries carry no marker and are known by their command.
_OUR_COMMAND = re.compile(
    rf"engram agent-hook [a-z-]+({re.escape(_FILTER)})?( \|\| echo '\{{[^']*\}}')?"
)
_TIMEOUT_SECONDS = 15


def hook_command(host: type[Host], hook: Hook) -> str:
    """Without the fallback, a teammate who lacks engram would have tool calls blocked."""
    if os.name == "nt":
        return plain_command(hook)
    starts = hook.action == "start" and hook.event.lower() == "sessionstart"
    fallback = host({}, hook.event).context(INACTIVE) if starts else {}
    return f"engram agent-hook {hook.action}{_FILTER} || echo '{json.dumps(fallback)}'"


def plain_command(hook: Hook) -> str:
    """For PowerShell, which has no grep. Version 0.1.0 wrote it everywhere."""
    return f"engram agent-hook {hook.action} || echo '{{}}'"


@dataclass(frozen=True)
class JsonServer(Part):
    role = "MCP server"
    key: str
    entry: Mapping[str, Any]

    def added(self, text: str) -> str:
        text = text if text.strip() else _NEW_FILE
        return json_text.with_member(text, (self.key, "engram"), self.entry)

    def removed(self, text: str) -> str:
        command = dict(json_text.parse(text).paths()).get((self.key, "engram", "command"))
        if command is None or command.value != self.entry["command"]:
            return text
        return _unless_empty(json_text.without(text, (self.key, "engram")))


@dataclass(frozen=True)
class JsonHooks(Part):
    role = "hooks"
    host: type[Host]
    settings: type[Settings]

    def added(self, text: str) -> str:
        text = self._upgraded(text) if text.strip() else _NEW_FILE
        if self.settings.versioned:
            text = json_text.with_member(text, ("version",), 1)
        for hook in self.settings.hooks:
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
        if ours and self.settings.versioned and json_text.parse(text).value == {"version": 1}:
            # The host needs the version for as long as the file stays, if only for its comments.
            return text if _unless_empty(json_text.without(text, ("version",))) else ""
        return _unless_empty(text) if ours else text

    def is_old(self, text: str) -> bool:
        return bool(text.strip()) and self._upgraded(text) != text

    def _upgraded(self, text: str) -> str:
        """Old entries go, to be written afresh. In one that was adjusted, the command changes."""
        for hook in self.settings.old_hooks:
            old_command, new_command = plain_command(hook), hook_command(self.host, hook)
            if hook in self.settings.hooks and old_command == new_command:
                continue
            for path, command in reversed(_commands(text)):
                if (path[1], command) != (hook.event, old_command):
                    continue
                nodes = dict(json_text.parse(text).paths())
                if nodes[path[:3]].value == self._entry_with(hook, {"command": old_command}):
                    text = json_text.without(text, path[:3])
                else:
                    node = nodes[(*path, "command")]
                    text = text[: node.start] + json.dumps(new_command) + text[node.end :]
        return text

    def _entry(self, hook: Hook) -> dict[str, Any]:
        commands = {"command": hook_command(self.host, hook)}
        if self.settings.powershell_key:
            commands[self.settings.powershell_key] = plain_command(hook)
        return self._entry_with(hook, commands)

    def _entry_with(self, hook: Hook, commands: dict[str, str]) -> dict[str, Any]:
        handler: dict[str, Any] = {"type": "command"} if self.settings.typed else {}
        handler |= commands
        handler["timeout"] = _TIMEOUT_SECONDS * self.settings.timeout_units_per_second
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [handler]} if self.settings.grouped else handler | matcher


def _commands(text: str) -> list[tuple[tuple[str | int, ...], str]]:
    """Each handler's place under `hooks`, with its command."""
    return [
        (path[:-1], node.value)
        for path, node in json_text.parse(text).paths()
        if len(path) > 3 and (path[0], path[-1]) == ("hooks", "command")
        if isinstance(node.value, str)
    ]


def _unless_empty(text: str) -> str:
    return "" if text.strip() == "{}" else text
