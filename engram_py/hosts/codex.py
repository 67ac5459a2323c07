"""Codex CLI."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from engram_py.hosts.base import (
    EDIT,
    SERVER,
    SHELL,
    Hook,
    Host,
    Payload,
    Said,
    Settings,
    ToolCall,
    Used,
    as_object,
    usual_hooks,
)

_SHELL_TOOLS = ("shell", "shell_command", "exec_command")


class CodexSettings(Settings):
    hooks_file = ".codex/hooks.json"
    old_hooks = usual_hooks("Bash|apply_patch")
    hooks = (
        *old_hooks,
        Hook("PostToolUse", "post-tool", "Bash|apply_patch"),
        Hook("SubagentStart", "start"),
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
    def read_transcript(cls, path: str, folder: str) -> Iterator[Said | Used]:
        from engram_py.hosts._transcripts import part, records, text_of

        is_subagent = False
        # Newer versions report a call as an item too, before its output. Older ones do not.
        calls: dict[str, dict[str, Any]] = {}
        for record in records(path):
            payload = part(record, "payload")
            item = part(payload, "item") if payload.get("type") == "item_completed" else payload
            kind, call_id = item.get("type"), str(item.get("call_id") or item.get("id"))
            if record.get("type") == "session_meta":
                is_subagent = is_subagent or "subagent" in part(payload, "source")
            elif kind in ("user_message", "UserMessage") and not is_subagent:
                yield Said(text_of(item.get("message") or item.get("content")))
            elif kind in ("function_call", "custom_tool_call"):
                calls[call_id] = item
            elif kind in ("CommandExecution", "FileChange"):
                calls.pop(call_id, None)
                yield from _completed(item, folder)
            elif kind in ("function_call_output", "custom_tool_call_output") and call_id in calls:
                yield from _answered(calls.pop(call_id), text_of(item.get("output")), folder)


def _completed(item: dict[str, Any], folder: str) -> Iterator[Used]:
    from urllib.request import url2pathname

    from engram_py.hosts._transcripts import part

    if isinstance(status := item.get("exit_code"), int):
        cwd = url2pathname(str(item.get("cwd") or folder).removeprefix("file://"))
        output = str(item.get("aggregated_output") or "")
        yield Used(_shell(item.get("command")), cwd, status != 0, output)
    for path in part(item, "changes"):
        change = part(item, "changes", path)
        patch = f"*** Begin Patch\n*** Update File: {path}\n{change.get('unified_diff', '')}"
        is_new = change.get("type") == "add"
        arguments = (
            {"path": path, "content": change.get("content")} if is_new else {"command": patch}
        )
        yield Used(ToolCall(EDIT, arguments), folder, item.get("status") != "completed", "")


def _answered(call: dict[str, Any], answer: str, folder: str) -> Iterator[Used]:
    given = as_object(call.get("arguments") or call.get("input"), "input")
    result = as_object(answer, "output")
    output = str(result.get("output", ""))
    stated = re.search(r"(?m)^(?:Exit code:|Process exited with code) (-?\d+)$", output[:300])
    status = stated[1] if stated else as_object(result.get("metadata"), "").get("exit_code")
    failed = None if status is None else str(status) != "0"
    # It never ran, or has not ended.
    if re.search(r"(?m)^(Command blocked by|Process running)", output[:300]):
        return
    if call.get("name") == "apply_patch":
        yield Used(ToolCall(EDIT, {"command": given.get("input", "")}), folder, failed, output)
    elif call.get("name") in _SHELL_TOOLS:
        cwd = os.path.join(folder, str(given.get("workdir") or ""))
        yield Used(_shell(given.get("cmd") or given.get("command")), cwd, failed, output)


def _shell(command: Any) -> ToolCall:
    """A hook is given the script alone, without the shell that runs it."""
    is_wrapped = isinstance(command, list) and command[1:-1] in (["-c"], ["-lc"])
    return ToolCall(SHELL, {"command": command[-1] if is_wrapped else command or ""})


HOST = Codex
