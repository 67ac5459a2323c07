"""Codex CLI."""

from typing import Any

from engram_py.hosts.base import EDIT, SERVER, SHELL, Hook, Host, Payload, Settings, usual_hooks


class CodexSettings(Settings):
    hooks_file = ".codex/hooks.json"
    old_hooks = usual_hooks("Bash|apply_patch")
    hooks = (*old_hooks, Hook("PostToolUse", "post-tool", "Bash"), Hook("SubagentStart", "start"))
    server_file = ".codex/config.toml"
    server = SERVER
    instruction_files = ("AGENTS.md", "AGENTS.override.md")
    signs = (".codex", "AGENTS.override.md")
    next_step = (
        "trust the project, then the hooks with /hooks; until you do, Codex skips them, "
        "and `codex exec` does not say so"
    )


class Codex(Host):
    name = "codex"
    settings = CodexSettings
    agent_name = "codex"
    variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
    tools = {"bash": SHELL, "apply_patch": EDIT}
    arguments = {"command": "command", "workdir": "folder"}
    # It takes `ask` for a failed hook, and runs the tool.
    can_ask = False
    reports_exit_status = False

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return "turn_id" in payload

    def tool(self) -> tuple[str, dict[str, Any]]:
        # Nothing is run during a review.
        return ("", {}) if self.payload.get("review_only") else super().tool()

    def failure(self) -> str:
        output = self.text("tool_response")
        return "" if output.startswith("Exit code: 0\n") else output


HOST = Codex
