"""Codex CLI."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from engram_py.hosts.base import (
    EDIT,
    SERVER,
    SHELL,
    Hook,
    Host,
    Payload,
    Settings,
    usual_hooks,
)

_ACTING_TOOLS = "Bash|apply_patch|mcp__.*"


class CodexSettings(Settings):
    hooks_file = ".codex/hooks.json"
    hooks = (
        *usual_hooks(_ACTING_TOOLS),
        Hook("PostToolUse", "post-tool", _ACTING_TOOLS),
        Hook("SubagentStart", "start"),
        Hook("SubagentStop", "stop"),
    )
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
    one_off = ("codex", "exec", "--ephemeral", "--sandbox=read-only", "--skip-git-repo-check", "-")
    agent_name = "codex"
    variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
    tools = {"bash": SHELL, "apply_patch": EDIT}
    arguments = {"command": "command", "workdir": "folder"}
    # It takes `ask` for a failed hook, and runs the tool.
    can_ask = False
    reports_exit_status = False

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        if event == "SessionStart" and payload.keys() >= {"permission_mode", "model"}:
            # No turn has begun, so only its transcript, or the lack of one, tells it from Claude.
            transcript = str(payload.get("transcript_path") or "")
            return not transcript or os.path.basename(transcript).startswith("rollout-")
        return "turn_id" in payload

    def tool(self) -> tuple[str, dict[str, Any]]:
        # Nothing is run during a review.
        return ("", {}) if self.payload.get("review_only") else super().tool()

    def failure(self) -> str:
        output = self.text("tool_response")
        return "" if output.startswith("Exit code: 0\n") else output

    @classmethod
    def transcript_folder(cls) -> str:
        from engram_py.hosts._transcripts import home

        return home("CODEX_HOME", "~/.codex")

    @classmethod
    def transcripts(cls, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
        from engram_py.hosts._transcripts import files, part, records

        # All projects share these folders, and only a file's first line says whose it is.
        patterns = ("sessions/**/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
        for path in files(cls.transcript_folder(), *patterns):
            yield path, str(part(next(records(path), {}), "payload").get("cwd", ""))

    @classmethod
    def messages_in(cls, path: str) -> Iterator[str]:
        from engram_py.hosts._transcripts import part, records, text_of

        for record in records(path):
            payload = part(record, "payload")
            item = part(payload, "item") if payload.get("type") == "item_completed" else payload
            if record.get("type") == "session_meta" and "subagent" in part(payload, "source"):
                return
            if item.get("type") in ("user_message", "UserMessage"):
                yield text_of(item.get("message") or item.get("content"))


HOST = Codex
