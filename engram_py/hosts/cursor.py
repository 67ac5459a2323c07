"""Cursor."""

from typing import Any

from engram_py.hosts.base import (
    DELETE,
    EDIT,
    READ,
    SHELL,
    STDIO_SERVER,
    Hook,
    Host,
    Payload,
    Reply,
    Settings,
    as_object,
)

_SHELL_EVENT = "beforeShellExecution"
_ACTING_TOOLS = "Shell|Write|StrReplace|ApplyPatch|EditNotebook|Delete|MCP:.*"


class CursorSettings(Settings):
    hooks_file = ".cursor/hooks.json"
    hooks = (
        Hook("sessionStart", "start"),
        Hook("beforeSubmitPrompt", "prompt"),
        Hook(_SHELL_EVENT, "pre-tool"),
        Hook("stop", "stop"),
        Hook("subagentStop", "stop"),
        Hook("preCompact", "start"),
        Hook("preToolUse", "pre-tool", f"{_ACTING_TOOLS}|Read"),
        Hook("postToolUse", "post-tool", _ACTING_TOOLS),
        Hook("postToolUseFailure", "post-tool", "Shell"),
    )
    grouped = False
    typed = False
    versioned = True
    server_file = ".cursor/mcp.json"
    # Cursor does not promise to start a server in the project's folder.
    server = {**STDIO_SERVER, "args": ["-C", "${workspaceFolder}", "mcp"]}
    signs = (".cursor", ".cursorrules")
    next_step = "restart Cursor and enable the engram server"


class Cursor(Host):
    name = "cursor"
    settings = CursorSettings
    one_off = ("agent", "-p", "--mode=ask", "--trust")
    agent_name = "cursor"
    variables = ("CURSOR_AGENT",)
    starts_others = True
    tools = {"shell": SHELL, "write": EDIT, "delete": DELETE, "read": READ}
    arguments = {
        "command": "command",
        "cwd": "folder",
        "working_directory": "folder",
        "file_path": "path",
        "content": "content",
        "contents": "content",
    }
    # It ignores `ask` for files, and in auto-review mode, which no payload shows, for commands.
    can_ask = False
    takes_context_before_tools = False
    # Its cloud agents have no sessionStart.
    may_skip_start = True
    fires_twice = True

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return "cursor_version" in payload or "conversation_id" in payload

    def session_id(self) -> str:
        return self.text("session_id", "conversation_id")

    def folders(self) -> list[Any]:
        roots = self.payload.get("workspace_roots")
        return [*super().folders(), *(roots if isinstance(roots, list) else ())]

    def tool(self) -> tuple[str, dict[str, Any]]:
        if self.event == _SHELL_EVENT:
            return "shell", {"command": self.payload.get("command")}
        return super().tool()

    def failure(self) -> str:
        result = as_object(self.payload.get("tool_output"), "output")
        if result.get("exitCode"):
            return "\n".join(str(result.get(key) or "") for key in ("output", "stdout", "stderr"))
        return "" if self.payload.get("is_interrupt") else self.text("error_message")

    def may_carry_on(self) -> bool:
        return not self.payload.get("loop_count") and self.text("status") in ("", "completed")

    def context(self, text: str) -> Reply | None:
        if self.event in (_SHELL_EVENT, "postToolUseFailure"):
            return None
        return {"additional_context": text}

    def deny(self, reason: str) -> Reply:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}

    def tell_person(self, text: str) -> Reply:
        return {"user_message": text}

    def carry_on(self, reason: str) -> Reply:
        return {"followup_message": reason}


HOST = Cursor
