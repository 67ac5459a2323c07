"""Claude Code. Its dialect is the default, so a payload that nobody recognises gets it too."""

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


class ClaudeSettings(Settings):
    hooks_file = ".claude/settings.json"
    hooks = (
        *usual_hooks("Bash|PowerShell|Edit|Write|NotebookEdit|Read"),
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


HOST = Claude
