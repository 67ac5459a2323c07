"""VS Code's local agent. It reads Copilot CLI's settings, so it has none of its own."""

import os

from engram_py.hosts.base import EDIT, READ, SHELL, Host, Payload, Reply
from engram_py.hosts.copilot import EVENTS, Copilot


class VSCode(Host):
    name = "vscode"
    agent_name = "copilot"
    starts_others = True
    tools = {
        "run_in_terminal": SHELL,
        "apply_patch": EDIT,
        "create_file": EDIT,
        "edit_notebook_file": EDIT,
        "editfiles": EDIT,
        "insert_edit_into_file": EDIT,
        "replace_string_in_file": EDIT,
        "multi_replace_string_in_file": EDIT,
        "read_file": READ,
    }
    arguments = {
        "command": "command",
        "input": "command",
        "filePath": "path",
        "oldString": "old",
        "newString": "new",
        "code": "new",
        "newCode": "new",
        "content": "content",
        "replacements": "parts",
        "files": "parts",
    }
    fires_twice = True
    reports_exit_status = False

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return "timestamp" in payload and event in EVENTS and not Copilot.recognises(payload, event)

    @classmethod
    def is_running(cls) -> bool:
        return "copilot" in os.environ.get("AI_AGENT", "")

    def failure(self) -> str:
        return self.text("tool_response")

    def carry_on(self, reason: str) -> Reply:
        return self.nested(decision="block", reason=reason)


HOST = VSCode
