"""OpenCode. It has no hook commands, so a plugin passes its events to `engram agent-hook`."""

import os
from collections.abc import Mapping
from typing import Any

from engram_py.hosts.base import (
    EDIT,
    READ,
    SHELL,
    Host,
    Payload,
    Reply,
    Settings,
    as_object,
)


class OpenCodeSettings(Settings):
    hooks_file = ".opencode/plugins/engram.js"
    plugin = os.path.join(os.path.dirname(__file__), "opencode.js")
    server_file = "opencode.json"
    server_key = "mcp"
    server = {"type": "local", "command": ["engram", "mcp"]}
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    next_step = "restart OpenCode"


class OpenCode(Host):
    name = agent_name = "opencode"
    settings = OpenCodeSettings
    # With a title, it does not send the prompt a second time to get one.
    one_off = ("opencode", "run", "--agent=engram-learn", "--title=engram")
    # OpenCode 2 would use a shared service, or leave one running with our variables.
    one_off_option = "--standalone"
    # Only an agent's own permissions outrank the user's, and `plan` may run commands.
    one_off_files: Mapping[str, str] = {
        "opencode.json": '{"agent": {"engram-learn": {"permission": {"*": "deny"}}}}'
    }
    variables = ("OPENCODE",)
    tools = {
        "bash": SHELL,
        "shell": SHELL,
        "edit": EDIT,
        "write": EDIT,
        "patch": EDIT,
        "apply_patch": EDIT,
        "read": READ,
    }
    arguments = {
        "command": "command",
        "patchText": "command",
        "workdir": "folder",
        "filePath": "path",
        "path": "path",
        "oldString": "old",
        "newString": "new",
        "replaceAll": "everywhere",
        "content": "content",
    }
    # A plugin can only let a tool run, or throw.
    can_ask = False

    def __init__(self, payload: Payload, event: str) -> None:
        super().__init__(payload, event)
        self.input = as_object(payload.get("input"), "")
        self.result = as_object(payload.get("output"), "")

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return "hook" in payload

    def session_id(self) -> str:
        return self.text("root") or str(self.input.get("sessionID", ""))

    def subagent_id(self) -> str:
        own = str(self.input.get("sessionID", ""))
        return "" if own == self.session_id() else own

    def start_source(self) -> str:
        return str(self.input.get("source", ""))

    def prompt(self) -> str:
        text = "\n".join(part.get("text", "") for part in self.result.get("parts", ()))
        # `opencode run` puts quotation marks around its argument.
        return text[1:-1] if text.startswith('"') and text.endswith('"') else text

    def tool(self) -> tuple[str, dict[str, Any]]:
        given = self.input.get("args") or self.result.get("args")
        return str(self.input.get("tool", "")), as_object(given, "")

    def output(self) -> str:
        return str(self.result.get("output", ""))

    def failure(self) -> str:
        failed = as_object(self.result.get("metadata"), "").get("exit")
        return self.output() if failed else ""

    def context(self, text: str) -> Reply | None:
        return {"context": text}

    def deny(self, reason: str) -> Reply:
        return {"deny": reason}

    def carry_on(self, reason: str) -> Reply:
        return {"followUp": reason}


HOST = OpenCode
