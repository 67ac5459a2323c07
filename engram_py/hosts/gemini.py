"""Gemini CLI."""

import re

from engram_py.hosts.base import (
    EDIT,
    READ,
    SERVER,
    SHELL,
    Hook,
    Host,
    Payload,
    Reply,
    Settings,
    as_object,
)

_ACTING_TOOLS = "run_shell_command|write_file|replace"
_SUBAGENT_TOOL = "invoke_agent"
_TOOLS = f"{_ACTING_TOOLS}|read_file|{_SUBAGENT_TOOL}"
_UNCHANGED_HOOKS = (
    Hook("SessionStart", "start"),
    Hook("BeforeAgent", "prompt"),
    Hook("AfterAgent", "stop"),
)


class GeminiSettings(Settings):
    hooks_file = server_file = ".gemini/settings.json"
    hooks = (
        *_UNCHANGED_HOOKS,
        Hook("BeforeTool", "pre-tool", _TOOLS),
        Hook("AfterTool", "post-tool", _TOOLS),
        Hook("PreCompress", "start", "manual"),
    )
    old_hooks = (
        *_UNCHANGED_HOOKS,
        Hook("BeforeTool", "pre-tool", _ACTING_TOOLS),
        Hook("AfterTool", "pre-tool", _ACTING_TOOLS),
        Hook("PreCompress", "start"),
    )
    timeout_units_per_second = 1000
    server = SERVER
    instruction_files = ("GEMINI.md",)
    signs = (".gemini", "GEMINI.md")
    next_step = "restart Gemini CLI and trust the folder"


class Gemini(Host):
    name = "gemini"
    settings = GeminiSettings
    agent_name = "gemini-cli"
    variables = ("GEMINI_CLI",)
    tools = {"run_shell_command": SHELL, "write_file": EDIT, "replace": EDIT, "read_file": READ}
    arguments = {
        "command": "command",
        "dir_path": "folder",
        "file_path": "path",
        "old_string": "old",
        "new_string": "new",
        "content": "content",
    }
    # A question hangs a headless run, and no payload says whether a person is there.
    can_ask = False
    takes_context_before_tools = False

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        if event == "SessionStart":
            is_dated = "timestamp" in payload and "transcript_path" in payload
            return is_dated and payload.get("source") != "new"
        return event.startswith(("Before", "After")) or event == "PreCompress"

    def moment(self, action: str) -> str:
        if self.event == "PreCompress" and self.text("trigger") != "manual":
            return ""  # it fires before every request to the model, compressing or not
        if self.text("tool_name") == _SUBAGENT_TOOL:
            return "delegating" if self.event == "BeforeTool" else "delegated"
        # Old settings run `pre-tool` here.
        return "post-tool" if self.event == "AfterTool" else super().moment(action)

    def may_be_unnamed_subagent(self) -> bool:
        return self.event in ("BeforeTool", "AfterTool")

    def prompt(self) -> str:
        # In a headless run, the briefing comes back as part of the prompt.
        return re.sub(r"(?s)<hook_context>.*?(</hook_context>|\Z)", "", super().prompt()).strip()

    def failure(self) -> str:
        response = as_object(self.payload.get("tool_response"), "llmContent")
        output = str(response.get("llmContent") or "")
        # The status follows the output, and only when it is not 0.
        failed = response.get("error") or re.search(r"(?m)^Exit Code: -?[1-9]", output[-200:])
        return output.replace("Output: ", "", 1) if failed else ""

    def context(self, text: str) -> Reply | None:
        return None if self.event == "BeforeTool" else super().context(text)

    def brief_subagent(self, text: str) -> Reply:
        _, given = self.tool()
        if not given.get("prompt"):
            return {}
        # These arguments take the place of all the call's own.
        changed = {**given, "prompt": f"{given['prompt']}\n\n{text}"}
        return {"hookSpecificOutput": {"hookEventName": self.event, "tool_input": changed}}

    def notice(self, text: str) -> Reply:
        return {"systemMessage": text}

    def deny(self, reason: str) -> Reply:
        return {"decision": "deny", "reason": reason}

    def carry_on(self, reason: str) -> Reply:
        return self.deny(reason)


HOST = Gemini
