"""Claude Code. Its dialect is the default, so it needs no recognising."""

from engram_py.hosts.base import EDIT, POWERSHELL, READ, SHELL, Hook, Host, Settings, usual_hooks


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


HOST = Claude
