"""Our MCP server and our hooks in a host's JSON settings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engram_py.hosts.base import INACTIVE, Hook, Host, Settings
from engram_py.install import json_text
from engram_py.install.parts import Part

_NEW_FILE = "{}\n"
# Hosts may reject unknown keys, so our entries carry no marker and are known by their command.
_OUR_COMMAND = "engram agent-hook "
_TIMEOUT_SECONDS = 15


def hook_command(host: type[Host], hook: Hook) -> str:
    """Return one line for sh, PowerShell and cmd, since teammates share the settings.

    Hosts block on a failure or on stray text, so unless engram replies with JSON the line prints a
    fallback, and it exits 0. The two quotation marks give each shell its own part. sh takes them
    as escaped, and stops at `#`. PowerShell reads from the first to `#'` as a string. cmd never
    sees the second closed, so it passes on the rest as arguments, which engram ignores.
    """
    starts = hook.action == "start" and hook.event.lower() == "sessionstart"
    fallback = json.dumps(host({}, hook.event).context(INACTIVE) if starts else {})
    script = r"read -r said; case \$said in {*}) printf %s \"\$said\";; *) echo \"\$0\";; esac"
    for_sh = f'/bin/sh -c "{script}" {json.dumps(fallback)}'
    for_powershell = f"? {{ $PSItem -like '{{*}}' }} -ov said; if (!$said) {{ '{fallback}' }}"
    return rf"""{_OUR_COMMAND}{hook.action} \'\" | {for_sh} #' | {for_powershell}; exit 0"""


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
        """Add our missing hooks, and rewrite all of ours if any is out of date."""
        text = text if text.strip() else _NEW_FILE
        if self.settings.versioned:
            text = json_text.with_member(text, ("version",), 1)
        if any(not self._is_current(text, path) for path in _our_handlers(text)):
            text = _without_ours(text)
        for hook in self.settings.hooks:
            # One that starts engram in another way is the user's own.
            commands = (command for path, command in _commands(text) if path[1] == hook.event)
            if not any(f"agent-hook {hook.action}" in command for command in commands):
                text = json_text.with_element(text, ("hooks", hook.event), self._entry(hook))
        return text

    def removed(self, text: str) -> str:
        ours = _our_handlers(text)
        text = _without_ours(text)
        if ours and self.settings.versioned and json_text.parse(text).value == {"version": 1}:
            # The host needs the version for as long as the file stays, if only for its comments.
            return text if _unless_empty(json_text.without(text, ("version",))) else ""
        return _unless_empty(text) if ours else text

    def _is_current(self, text: str, handler: tuple[str | int, ...]) -> bool:
        nodes = dict(json_text.parse(text).paths())
        entry = nodes[handler[:3]].value
        if "hooks" in entry:  # the user may have put handlers of their own in its group
            entry = entry | {"hooks": [nodes[handler].value]}
        return any(
            (hook.event, self._entry(hook)) == (handler[1], entry) for hook in self.settings.hooks
        )

    def _entry(self, hook: Hook) -> dict[str, Any]:
        handler: dict[str, Any] = {"type": "command"} if self.settings.typed else {}
        handler["command"] = hook_command(self.host, hook)
        handler["timeout"] = _TIMEOUT_SECONDS * self.settings.timeout_units_per_second
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [handler]} if self.settings.grouped else handler | matcher


def _our_handlers(text: str) -> list[tuple[str | int, ...]]:
    return [path for path, command in _commands(text) if command.startswith(_OUR_COMMAND)]


def _without_ours(text: str) -> str:
    # Last first, so that the earlier indexes stay true.
    for path in reversed(_our_handlers(text)):
        group = dict(json_text.parse(text).paths()).get((*path[:3], "hooks"))
        text = json_text.without(text, path[:3] if group and len(group.items) == 1 else path)
    return text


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
