"""Copilot CLI. Its payloads are in snake_case or camelCase, by how the event was spelt."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from engram_py.hosts.base import (
    EDIT,
    POWERSHELL,
    READ,
    SHELL,
    Hook,
    Host,
    Payload,
    Reply,
    Settings,
    as_object,
    usual_hooks,
)


class CopilotSettings(Settings):
    hooks_file = ".github/hooks/engram.json"
    hooks = (
        *usual_hooks(),
        Hook("PreCompact", "start"),
        Hook("PostToolUse", "post-tool"),
        Hook("SubagentStart", "start"),
        Hook("SubagentStop", "stop"),
    )
    grouped = False
    server_file = ".mcp.json"
    signs = (".github/copilot-instructions.md", ".github/hooks", ".github/mcp.json")
    next_step = "restart Copilot CLI or VS Code and trust the folder"


EVENTS = {"PostToolUseFailure", *(hook.event for hook in CopilotSettings.hooks)}


class Copilot(Host):
    name = "copilot"
    settings = CopilotSettings
    # No tool is named `none`.
    one_off = ("copilot", "-s", "--available-tools=none", "--disable-builtin-mcps")
    agent_name = "copilot"
    variables = ("COPILOT_CLI",)
    tools = {
        "bash": SHELL,
        "powershell": POWERSHELL,
        "edit": EDIT,
        "write": EDIT,
        "create": EDIT,
        "apply_patch": EDIT,
        "read": READ,
        "view": READ,
    }
    arguments = {
        "command": "command",
        "input": "command",
        "patch": "command",
        "path": "path",
        "old_str": "old",
        "new_str": "new",
        "file_text": "content",
    }
    fires_twice = True

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        if "hook_event_name" not in payload and "sessionId" in payload:
            return True
        if "timestamp" not in payload or event not in EVENTS or "tool_use_id" in payload:
            return False
        # Only its stop and compaction name a transcript.
        transcript = str(payload.get("transcript_path", "events.jsonl"))
        return "stop_reason" in payload or transcript.endswith("events.jsonl")

    def session_id(self) -> str:
        return self.text("parent_agent_id", "session_id", "sessionId")

    def tool(self) -> tuple[str, dict[str, Any]]:
        if "toolName" in self.payload:
            return self.text("toolName"), as_object(self.payload.get("toolArgs"), "input")
        return super().tool()

    def output(self) -> str:
        result = as_object(self.payload.get("tool_result") or self.payload.get("toolResult"), "")
        return str(result.get("text_result_for_llm") or result.get("textResultForLlm") or "")

    def failure(self) -> str:
        output = self.output()
        if re.search(r"exit code -?[1-9]\d*>\s*$", output[-100:]):
            return output
        return super().failure()

    def context(self, text: str) -> Reply | None:
        return {"additionalContext": text}

    def ask(self, reason: str) -> Reply:
        return {"permissionDecision": "ask", "permissionDecisionReason": reason}

    def deny(self, reason: str) -> Reply:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    @classmethod
    def transcript_folder(cls) -> str:
        from engram_py.hosts._transcripts import home

        return os.path.join(home("COPILOT_HOME", "~/.copilot"), "session-state")

    @classmethod
    def transcripts(cls, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
        from engram_py.hosts._transcripts import files, part, records

        for path in files(cls.transcript_folder(), "*/events.jsonl"):
            yield path, str(part(next(records(path), {}), "data", "context").get("cwd", ""))

    @classmethod
    def messages_in(cls, path: str) -> Iterator[str]:
        from engram_py.hosts._transcripts import part, records

        for record in records(path):
            if record.get("type") == "user.message" and not record.get("agentId"):
                yield str(part(record, "data").get("content", ""))


HOST = Copilot
