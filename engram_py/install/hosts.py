"""Each agent host: how to tell that it is in use, and the parts that wire it."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.install.json_parts import Hook, JsonHooks, JsonServer
from engram_py.install.part import Part
from engram_py.install.project_files import peek, real_name, to_bytes
from engram_py.install.prose_parts import BLOCK, Signpost, Skill
from engram_py.install.toml_server import TomlServer
from engram_py.model.errors import EngramError

_SERVER = {"command": "engram", "args": ["mcp"]}
_STDIO_SERVER = {"type": "stdio", **_SERVER}
_SHARED_SKILL = Skill(".agents/skills/engram/SKILL.md")
_IMPORT = "@AGENTS.md"
_GEMINI_TOOLS = "run_shell_command|write_file|replace"


class Host(NamedTuple):
    name: str
    hooks: JsonHooks
    server: Part
    skill: Skill
    # Every file in which its signpost may be.
    instruction_files: tuple[str, ...]
    signs: tuple[str, ...]
    next_step: str

    def parts(self, repository: Repository) -> list[Part]:
        if self.name == "claude":
            signposts = _claude_signposts(repository)
        else:
            usual, *overrides = self.instruction_files
            present = [name for name in overrides if peek(repository, name)]
            signposts = [Signpost(name) for name in (usual, *present)]
        return [self.server, self.hooks, *signposts, self.skill]

    def possible_parts(self) -> list[Part]:
        return [self.server, self.hooks, *map(Signpost, self.instruction_files), self.skill]

    def is_wired(self, repository: Repository) -> bool:
        """Judged by its hooks, the one part that no other host shares."""
        return "engram agent-hook" in peek(repository, self.hooks.file)

    def is_in_use(self, repository: Repository) -> bool:
        return any(os.path.lexists(repository.path(sign)) for sign in self.signs)

    def is_installed(self) -> bool:
        settings = os.path.expanduser(f"~/.{self.name}")
        return os.path.isdir(settings) or shutil.which(self.name) is not None


def _usual_hooks(matcher: str = "") -> tuple[Hook, ...]:
    return (
        Hook("SessionStart", "start"),
        Hook("UserPromptSubmit", "prompt"),
        Hook("PreToolUse", "pre-tool", matcher),
        Hook("Stop", "stop"),
    )


_CURSOR_HOOKS = (
    Hook("sessionStart", "start"),
    Hook("beforeSubmitPrompt", "prompt"),
    Hook("preToolUse", "pre-tool", "Shell|Write|Delete"),
    # Only this event can ask the person.
    Hook("beforeShellExecution", "pre-tool"),
    Hook("stop", "stop"),
    Hook("preCompact", "start"),
)
_GEMINI_HOOKS = (
    Hook("SessionStart", "start"),
    Hook("BeforeAgent", "prompt"),
    Hook("BeforeTool", "pre-tool", _GEMINI_TOOLS),
    # Gemini takes context after a tool, and not before it.
    Hook("AfterTool", "pre-tool", _GEMINI_TOOLS),
    Hook("AfterAgent", "stop"),
    Hook("PreCompress", "start"),
)

HOSTS = (
    Host(
        "claude",
        JsonHooks(".claude/settings.json", _usual_hooks("Bash|PowerShell|Edit|Write|NotebookEdit")),
        JsonServer(".mcp.json", _STDIO_SERVER),
        Skill(".claude/skills/engram/SKILL.md"),
        ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
        (".claude", "CLAUDE.md"),
        "restart Claude Code and approve the engram server",
    ),
    Host(
        "codex",
        JsonHooks(".codex/hooks.json", _usual_hooks("Bash|apply_patch")),
        TomlServer(".codex/config.toml"),
        _SHARED_SKILL,
        ("AGENTS.md", "AGENTS.override.md"),
        (".codex", "AGENTS.override.md"),
        "trust the project, then the new hooks with /hooks; Codex skips them until you do",
    ),
    Host(
        "cursor",
        JsonHooks(".cursor/hooks.json", _CURSOR_HOOKS, grouped=False, typed=False, versioned=True),
        # Cursor does not promise to start a server in the project's folder.
        JsonServer(
            ".cursor/mcp.json", {**_STDIO_SERVER, "args": ["-C", "${workspaceFolder}", "mcp"]}
        ),
        _SHARED_SKILL,
        ("AGENTS.md",),
        (".cursor", ".cursorrules"),
        "restart Cursor and enable the engram server",
    ),
    Host(
        "gemini",
        JsonHooks(".gemini/settings.json", _GEMINI_HOOKS, timeout_units_per_second=1000),
        JsonServer(".gemini/settings.json", _SERVER),
        _SHARED_SKILL,
        ("GEMINI.md",),
        (".gemini", "GEMINI.md"),
        "restart Gemini CLI and trust the folder",
    ),
    Host(
        "copilot",
        JsonHooks(
            ".github/hooks/engram.json",
            (*_usual_hooks(), Hook("PreCompact", "start")),
            grouped=False,
        ),
        JsonServer(".mcp.json", _STDIO_SERVER),
        _SHARED_SKILL,
        ("AGENTS.md",),
        (".github/copilot-instructions.md", ".github/hooks", ".github/mcp.json"),
        "restart Copilot CLI or VS Code and trust the folder",
    ),
)
_NAMES = ", ".join(host.name for host in HOSTS)


def named_hosts(names: Sequence[str]) -> list[Host]:
    wanted = {name.lower() for name in names}
    if unknown := wanted - {host.name for host in HOSTS}:
        raise EngramError(f"{min(unknown)} is not a known host", hint=f"Choose from: {_NAMES}.")
    return [host for host in HOSTS if host.name in wanted]


def detected_hosts(repository: Repository) -> list[Host]:
    """Those that the project shows signs of; failing that, those on this machine."""
    found = [host for host in HOSTS if host.is_in_use(repository)]
    found = found or [host for host in HOSTS if host.is_installed()]
    if not found:
        raise EngramError("no agent host was found", hint=f"Name one or more of: {_NAMES}.")
    return found


def wired_hosts(repository: Repository) -> list[Host]:
    return [host for host in HOSTS if host.is_wired(repository)]


def _claude_signposts(repository: Repository) -> list[Signpost]:
    """A CLAUDE.md hides AGENTS.md from Claude, so one that we create imports it."""
    with suppress(EngramError):
        if real_name(repository, "CLAUDE.md") == real_name(repository, "AGENTS.md"):
            return [Signpost("CLAUDE.md")]
    text = to_bytes(peek(repository, "CLAUDE.md"))
    if not text and peek(repository, ".claude/CLAUDE.md"):
        return [Signpost(".claude/CLAUDE.md")]
    # Markers that do not pair up are reported, with the file's name, when it is edited.
    with suppress(EngramError):
        if not text or BLOCK.read(text) == [_IMPORT.encode()]:
            return [Signpost("AGENTS.md"), Signpost("CLAUDE.md", _IMPORT)]
    imports = _IMPORT.encode() in map(bytes.strip, text.splitlines())
    return [Signpost("AGENTS.md" if imports else "CLAUDE.md")]
