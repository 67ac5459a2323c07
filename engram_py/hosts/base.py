"""What a host's module provides. The defaults are the dialect that most hosts vary.

Hooks import hosts before each tool call, so settings are plain data, which `install` applies.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

Payload = dict[str, Any]
Reply = dict[str, Any]

# Kinds of tool.
SHELL, POWERSHELL, EDIT, DELETE, READ = "shell", "powershell", "edit", "delete", "read"
SHELLS = (SHELL, POWERSHELL)

# Set while `learn --with` runs a host, whose session is then none of the project's.
NO_HOOKS = "ENGRAM_NO_HOOKS"

SERVER = {"command": "engram", "args": ["mcp"]}
STDIO_SERVER = {"type": "stdio", **SERVER}
INACTIVE = (
    "engram: memory is inactive in this session: the engram command is missing, or is another "
    "program of that name. The notes in .agents/memories/ can still be read as files."
)


class ToolCall(NamedTuple):
    # Empty for a tool that is none of our business.
    kind: str
    # Any of: command, folder, path, old, new, everywhere, content, and parts (a list of the same).
    arguments: dict[str, Any]


class Said(NamedTuple):
    """By a person: never by a host, a hook or another agent."""

    text: str


class Used(NamedTuple):
    """A tool that has run."""

    tool: ToolCall
    cwd: str
    # None where the host does not say.
    failed: bool | None
    output: str


class Hook(NamedTuple):
    event: str
    # The argument of `engram agent-hook`.
    action: str
    matcher: str = ""


class Settings:
    """What `setup` writes for a host. Paths are from the project's root."""

    # The file that makes the host call us. No other host shares it.
    hooks_file = ""
    hooks: tuple[Hook, ...] = ()
    # Handlers sit in groups that carry the matcher.
    grouped = True
    typed = True
    versioned = False
    timeout_units_per_second = 1
    # The file of JavaScript for `hooks_file`, where a host has plugins in place of hooks.
    plugin = ""

    # JSON or TOML, by its name.
    server_file = ""
    server_key = "mcpServers"
    server: Mapping[str, Any] = STDIO_SERVER

    skill_folder = ".agents/skills"
    # The signpost goes in the first, and in those of the others that exist.
    instruction_files: tuple[str, ...] = ("AGENTS.md",)
    # Unless the host reads AGENTS.md only when its own files are absent, or have this line.
    import_line = ""

    # Files that show that a project uses the host.
    signs: tuple[str, ...] = ()
    next_step = ""


class Host:
    """One payload from a host, and the replies to it. No reply ever says `allow`."""

    # As typed after `engram setup`.
    name = ""
    settings: ClassVar[type[Settings] | None] = None

    # As recorded in a memory's `agent`, when one of `variables` is set.
    agent_name = ""
    variables: tuple[str, ...] = ()
    folder_variable = ""
    starts_others = False
    # Answers a prompt on standard input, once, and can change nothing.
    one_off: tuple[str, ...] = ()
    # An option that only some versions take, added if `--help` lists it.
    one_off_option = ""
    # The text of each file that it needs in the folder where it runs.
    one_off_files: Mapping[str, str] = {}

    # Each tool's kind by its lower-case name, and our name for each argument.
    tools: Mapping[str, str] = {}
    arguments: Mapping[str, str] = {}

    # Whether a question is sure to reach a person, or else to stop the tool.
    can_ask = True
    takes_context_before_tools = True
    may_skip_start = False
    # It runs other hosts' hooks as well as its own.
    fires_twice = False
    reports_exit_status = True

    def __init__(self, payload: Payload, event: str) -> None:
        self.payload = payload
        self.event = event

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return False

    @classmethod
    def is_running(cls) -> bool:
        return any(map(os.environ.get, cls.variables))

    # Reading the payload

    def text(self, *keys: str) -> str:
        """The first of these values that is there."""
        return str(next(filter(None, map(self.payload.get, keys)), ""))

    def moment(self, action: str) -> str:
        """What is happening: the hook's action, `compacting`, or nothing of interest.

        Or `delegating` and `delegated`, around the tool call that runs an unnamed subagent.
        """
        if action == "start" and "trigger" in self.payload and "source" not in self.payload:
            return "compacting"
        return action

    def session_id(self) -> str:
        """Subagents share it with the agent that started them."""
        return self.text("session_id")

    def subagent_id(self) -> str:
        return self.text("agent_id")

    def may_be_unnamed_subagent(self) -> bool:
        """Whether a subagent would send this very payload, with no id of its own."""
        return False

    def folders(self) -> list[Any]:
        """The working folder, then any others in the workspace."""
        return [self.payload.get("cwd")]

    def start_source(self) -> str:
        """`resume`, `clear` or `compact`; empty for a new session."""
        source = self.text("source")
        return "" if source in ("startup", "new") else source

    def prompt(self) -> str:
        return self.text("prompt")

    def tool(self) -> tuple[str, dict[str, Any]]:
        """Its name and arguments, in the host's words."""
        return self.text("tool_name"), as_object(self.payload.get("tool_input"), "input")

    def failure(self) -> str:
        """The output of a tool that failed; empty if it did not."""
        return "" if self.payload.get("is_interrupt") else self.text("error")

    def output(self) -> str:
        """What a tool printed, though it did not fail."""
        response = as_object(self.payload.get("tool_response"), "stdout")
        return "\n".join(str(response.get(key) or "") for key in ("stdout", "stderr"))

    def was_cut_short(self) -> bool:
        """Whether a tool was interrupted or left running, and so neither worked nor failed."""
        response = as_object(self.payload.get("tool_response"), "")
        in_background = self.tool()[1].get("run_in_background")
        return bool(
            self.payload.get("is_interrupt") or response.get("interrupted") or in_background
        )

    def ends_subagent(self) -> bool:
        return self.event.lower() == "subagentstop"

    def may_carry_on(self) -> bool:
        """Whether the turn ended of itself, and not after a hook had prolonged it."""
        return not self.payload.get("stop_hook_active")

    # Reading past sessions

    @classmethod
    def transcript_folder(cls) -> str:
        return ""

    @classmethod
    def transcripts(cls, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Those that may be of a project at these roots, each with the folder it began in."""
        return iter(())

    @classmethod
    def messages_in(cls, path: str) -> Iterator[str]:
        """What the person typed in a transcript, oldest first."""
        return iter(())

    # Replying

    def nested(self, **values: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": self.event, **values}}

    def context(self, text: str) -> Reply | None:
        """None when this event cannot carry text to the model."""
        return self.nested(additionalContext=text)

    def brief_subagent(self, text: str) -> Reply:
        """When `delegating`, add text to the subagent's task."""
        return {}

    def notice(self, text: str) -> Reply:
        """Show the person a warning that the model will get only after the tool has run."""
        return {}

    def tell_person(self, text: str) -> Reply:
        """At the end of a turn."""
        return {"systemMessage": text}

    def ask(self, reason: str) -> Reply:
        # The reason reaches only the person, so the model gets it as context.
        return self.nested(
            permissionDecision="ask", permissionDecisionReason=reason, additionalContext=reason
        )

    def deny(self, reason: str) -> Reply:
        return self.nested(permissionDecision="deny", permissionDecisionReason=reason)

    def carry_on(self, reason: str) -> Reply:
        """Keep the agent from stopping."""
        return {"decision": "block", "reason": reason}


def is_notification(prompt: str) -> bool:
    """Hosts send their own messages as prompts: under a banner, or wholly inside tags."""
    text = prompt.strip()
    is_tagged = text.startswith("<") and text.endswith(">")
    return is_tagged or text.startswith(("[SYSTEM NOTIFICATION", "[Request interrupted"))


def native_path(path: Any) -> Any:
    """Editors built on VS Code spell a Windows path as the path of a URI: `/c:/Users`."""
    is_from_uri = isinstance(path, str) and path[:1] == "/" and path[2:3] == ":"
    return path[1:] if is_from_uri and os.name == "nt" else path


def as_object(value: Any, key: str) -> dict[str, Any]:
    """An object, which may have come encoded as JSON. Anything else is put under `key`."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {key: value}


def renamed(given: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    ours: dict[str, Any] = {}
    for key, value in given.items():
        if key in names and value is not None and not ours.get(names[key]):
            ours[names[key]] = native_path(value) if names[key] in ("path", "folder") else value
    if isinstance(parts := ours.get("parts"), list):
        ours["parts"] = [renamed(p, names) if isinstance(p, dict) else {"path": p} for p in parts]
    return ours


def usual_hooks(matcher: str = "") -> tuple[Hook, ...]:
    return (
        Hook("SessionStart", "start"),
        Hook("UserPromptSubmit", "prompt"),
        Hook("PreToolUse", "pre-tool", matcher),
        Hook("Stop", "stop"),
    )
