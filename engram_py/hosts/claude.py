"""Claude Code. Its dialect is the default, so a payload that nobody recognises gets it too."""

import os
import re
from collections.abc import Iterator, Sequence

from engram_py.hosts.base import (
    EDIT,
    POWERSHELL,
    READ,
    SHELL,
    Hook,
    Host,
    Payload,
    Settings,
    usual_hooks,
)

_COMMON_KEYS = {
    *("session_id", "transcript_path", "cwd", "hook_event_name"),
    *("source", "prompt", "tool_name", "tool_input"),
}
# A longer name of a project's folder is cut, and a hash is added.
_LONGEST_SLUG = 200
_ACTING_TOOLS = "Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*"
# In the result of a tool that the person refused, what they typed comes after this.
_REFUSAL_REASON = "the user said:\n"
_NOT_THE_PERSONS = ("isMeta", "isSidechain", "isCompactSummary")


class ClaudeSettings(Settings):
    hooks_file = ".claude/settings.json"
    hooks = (
        *usual_hooks(f"{_ACTING_TOOLS}|Read"),
        Hook("PostToolUse", "post-tool", _ACTING_TOOLS),
        Hook("PostToolUseFailure", "post-tool", "Bash|PowerShell"),
        Hook("SubagentStart", "start"),
        Hook("SubagentStop", "stop"),
    )
    server_file = ".mcp.json"
    skill_folder = ".claude/skills"
    instruction_files = ("CLAUDE.md", ".claude/CLAUDE.md")
    import_line = "@AGENTS.md"
    signs = (".claude", "CLAUDE.md")
    next_step = "restart Claude Code and approve the engram server"


class Claude(Host):
    name = "claude"
    settings = ClaudeSettings
    one_off = ("claude", "-p", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
    agent_name = "claude-code"
    variables = ("CLAUDECODE",)
    folder_variable = "CLAUDE_PROJECT_DIR"
    starts_others = True
    tools = {
        "bash": SHELL,
        "monitor": SHELL,
        "powershell": POWERSHELL,
        "edit": EDIT,
        "multiedit": EDIT,
        "notebookedit": EDIT,
        "write": EDIT,
        "read": READ,
    }
    arguments = {
        "command": "command",
        "file_path": "path",
        "notebook_path": "path",
        "old_string": "old",
        "new_string": "new",
        "new_source": "new",
        "replace_all": "everywhere",
        "content": "content",
        "edits": "parts",
    }

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        if "permission_mode" in payload and event == "SessionStart":
            from engram_py.hosts.codex import Codex

            return not Codex.recognises(payload, event)
        if "permission_mode" in payload:
            return "turn_id" not in payload
        # Every other host adds a key of its own to the common ones.
        is_ours = any(hook.event == event for hook in ClaudeSettings.hooks)
        return is_ours and payload.keys() <= _COMMON_KEYS

    @classmethod
    def transcript_folder(cls) -> str:
        from engram_py.hosts._transcripts import home

        return os.path.join(home("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")

    @classmethod
    def transcripts(cls, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
        from engram_py.hosts._transcripts import files, records

        for root in roots:
            # The name fits the project's subfolders, and some of its neighbours too.
            slug = re.sub(r"[^A-Za-z0-9]", "-", root)
            start = slug[:_LONGEST_SLUG]
            patterns = (f"{start}*/*.jsonl", f"{start}*/*/subagents/*.jsonl")
            for path in files(cls.transcript_folder(), *patterns):
                folders = (str(record["cwd"]) for record in records(path) if record.get("cwd"))
                yield path, next(folders, root if slug in path.split(os.sep) else "")

    @classmethod
    def messages_in(cls, path: str) -> Iterator[str]:
        from engram_py.hosts._transcripts import objects, part, records, text_of

        for record in records(path):
            if any(map(record.get, _NOT_THE_PERSONS)):
                continue
            if part(record, "attachment").get("type") == "queued_command":
                yield text_of(record["attachment"].get("prompt"))
            elif record.get("type") == "user":
                content = part(record, "message").get("content")
                yield text_of(content)
                for block in objects(content):
                    result = text_of(block.get("content"))
                    if block.get("is_error") and result.startswith("The user "):
                        yield result.partition(_REFUSAL_REASON)[2]


HOST = Claude
