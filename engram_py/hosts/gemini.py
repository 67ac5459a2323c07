"""Gemini CLI."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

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

_ACTING_TOOLS = "run_shell_command|write_file|replace|mcp_.*"
# The status follows the output, and only when it is not 0.
_FAILED = r"(?m)^Exit Code: -?[1-9]"
_SUBAGENT_TOOL = "invoke_agent"
_TOOLS = f"{_ACTING_TOOLS}|read_file|{_SUBAGENT_TOOL}"


class GeminiSettings(Settings):
    hooks_file = server_file = ".gemini/settings.json"
    hooks = (
        Hook("SessionStart", "start"),
        Hook("BeforeAgent", "prompt"),
        Hook("AfterAgent", "stop"),
        Hook("BeforeTool", "pre-tool", _TOOLS),
        Hook("AfterTool", "post-tool", _TOOLS),
        Hook("PreCompress", "start", "manual"),
    )
    timeout_units_per_second = 1000
    server = SERVER
    instruction_files = ("GEMINI.md",)
    signs = (".gemini", "GEMINI.md")
    next_step = "restart Gemini CLI and trust the folder"


class Gemini(Host):
    name = "gemini"
    settings = GeminiSettings
    one_off = ("gemini", "--skip-trust", "--policy=no-tools.toml", "-p", "Answer this.")
    # An approval mode would leave the tools that the user has allowed.
    one_off_files = {
        "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
    }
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
        return super().moment(action)

    def may_be_unnamed_subagent(self) -> bool:
        return self.event in ("BeforeTool", "AfterTool")

    def prompt(self) -> str:
        # In a headless run, the briefing comes back as part of the prompt.
        return _without_briefing(super().prompt())

    def output(self) -> str:
        response = as_object(self.payload.get("tool_response"), "llmContent")
        return str(response.get("llmContent") or "").replace("Output: ", "", 1)

    def failure(self) -> str:
        response = as_object(self.payload.get("tool_response"), "llmContent")
        output = self.output()
        return output if response.get("error") or re.search(_FAILED, output[-200:]) else ""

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

    @classmethod
    def transcript_folder(cls) -> str:
        from engram_py.hosts._transcripts import home

        return os.path.join(home("GEMINI_CLI_HOME", "~"), ".gemini", "tmp")

    @classmethod
    def transcripts(cls, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
        from hashlib import sha256

        from engram_py.hosts._transcripts import files

        # A project's folder was once named by a hash. Now a file in it gives the path.
        store = cls.transcript_folder()
        owners = {os.path.join(store, sha256(os.fsencode(r)).hexdigest()): r for r in roots}
        for marker in files(store, "*/.project_root"):
            with suppress(OSError), open(marker, "rb") as file:
                owners[os.path.dirname(marker)] = os.fsdecode(file.read().strip())
        for project, folder in owners.items():
            for path in files(project, "chats/**/*.json", "chats/**/*.jsonl"):
                yield path, folder

    @classmethod
    def messages_in(cls, path: str) -> Iterator[str]:
        from engram_py.hosts._transcripts import text_of

        is_subagent, messages = _conversation(path)
        for message in () if is_subagent else messages:
            if message.get("type") == "user":
                yield _without_briefing(text_of(message.get("content")))


def _conversation(path: str) -> tuple[bool, list[dict[str, Any]]]:
    """Whether it is a subagent's, and its messages, each as it was last written."""
    from engram_py.hosts._transcripts import objects, part, records

    lines = []
    if path.endswith(".jsonl"):
        lines = list(records(path))
    else:
        with suppress(OSError, ValueError), open(path, "rb") as file:
            lines = objects([json.load(file)])
    messages: dict[str, dict[str, Any]] = {}
    for line in lines:
        for message in (line, *objects(line.get("messages") or part(line, "$set").get("messages"))):
            messages[str(message.get("id", len(messages)))] = message
    return any(line.get("kind") == "subagent" for line in lines), list(messages.values())


def _without_briefing(prompt: str) -> str:
    return re.sub(r"(?s)<hook_context>.*?(</hook_context>|\Z)", "", prompt).strip()


HOST = Gemini
