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
    Said,
    Settings,
    Used,
    usual_hooks,
)

_COMMON_KEYS = {
    *("session_id", "transcript_path", "cwd", "hook_event_name"),
    *("source", "prompt", "tool_name", "tool_input"),
}
# A longer name of a project's folder is cut, and a hash is added.
_LONGEST_SLUG = 200
_NEVER_RAN = (
    r"<tool_use_error>|The user |Permission (to|for) |\[Request interrupted|PreToolUse|engram "
)
_NOT_THE_PERSONS = ("isMeta", "isSidechain", "isCompactSummary")


class ClaudeSettings(Settings):
    hooks_file = ".claude/settings.json"
    hooks = (
        *usual_hooks("Bash|PowerShell|Edit|Write|NotebookEdit|Read"),
        Hook("PostToolUse", "post-tool", "Bash|PowerShell|Edit|Write|NotebookEdit"),
        Hook("PostToolUseFailure", "post-tool", "Bash|PowerShell"),
        Hook("SubagentStart", "start"),
    )
    old_hooks = usual_hooks("Bash|PowerShell|Edit|Write|NotebookEdit")
    server_file = ".mcp.json"
    skill_folder = ".claude/skills"
    instruction_files = ("CLAUDE.md", ".claude/CLAUDE.md")
    import_line = "@AGENTS.md"
    signs = (".claude", "CLAUDE.md")
    next_step = "restart Claude Code and approve the engram server"


class Claude(Host):
    name = "claude"
    settings = ClaudeSettings
    agent_name = "claude-code"
    variables = ("CLAUDECODE",)
    folder_variable = "CLAUDE_PROJECT_DIR"
    starts_others = True
    tools = {
        "bash": SHELL,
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
    def read_transcript(cls, path: str, folder: str) -> Iterator[Said | Used]:
        from engram_py.hosts._transcripts import objects, part, records, text_of

        calls = {}
        for record in records(path):
            content, cwd = part(record, "message").get("content"), str(record.get("cwd") or folder)
            is_typed = record.get("type") == "user" and not any(map(record.get, _NOT_THE_PERSONS))
            if is_typed and (text := text_of(content)):
                yield Said(text)
            for block in objects(content):
                if block.get("type") == "tool_use":
                    calls[str(block.get("id"))] = block, cwd
                elif asked := calls.pop(str(block.get("tool_use_id")), None):
                    (call, began_in), output = asked, text_of(block.get("content"))
                    failed = bool(block.get("is_error"))
                    never_ran = failed and re.match(_NEVER_RAN, output)
                    if not never_ran and not part(call, "input").get("run_in_background"):
                        yield from cls.used(
                            call.get("name"), call.get("input"), began_in, failed, output
                        )


HOST = Claude
