"""Telling the hosts apart by their payloads, and answering each in its own dialect."""

from typing import Any

Reply = dict[str, Any]
_VSCODE_TOOLS = ("run_in_terminal", "create_file", "apply_patch", "insert_edit_into_file")


class Host:
    """Claude Code, whose dialect the others vary. No reply ever says `allow`."""

    can_ask = True

    def __init__(self, event_name: str) -> None:
        self.event_name = event_name

    def _nested(self, **values: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": self.event_name, **values}}

    def context(self, text: str) -> Reply | None:
        """None when this event cannot carry text to the model."""
        return self._nested(additionalContext=text)

    def ask(self, reason: str) -> Reply:
        # The reason reaches only the person, so the model gets it as context.
        return self._nested(
            permissionDecision="ask", permissionDecisionReason=reason, additionalContext=reason
        )

    def deny(self, reason: str) -> Reply:
        return self._nested(permissionDecision="deny", permissionDecisionReason=reason)

    def carry_on(self, reason: str) -> Reply:
        """Keep the agent from stopping."""
        return {"decision": "block", "reason": reason}


class Codex(Host):
    # It takes `ask` for a failed hook, and runs the tool.
    can_ask = False


class VSCode(Host):
    def context(self, text: str) -> Reply | None:
        return None if self.event_name == "UserPromptSubmit" else super().context(text)

    def carry_on(self, reason: str) -> Reply:
        return self._nested(decision="block", reason=reason)


class CopilotCli(Host):
    def context(self, text: str) -> Reply | None:
        return {"additionalContext": text}

    def ask(self, reason: str) -> Reply:
        return {"permissionDecision": "ask", "permissionDecisionReason": reason}

    def deny(self, reason: str) -> Reply:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}


class Gemini(Host):
    def context(self, text: str) -> Reply | None:
        return None if self.event_name == "BeforeTool" else super().context(text)

    def ask(self, reason: str) -> Reply:
        return {"decision": "ask", "systemMessage": reason}

    def deny(self, reason: str) -> Reply:
        return {"decision": "deny", "reason": reason}

    def carry_on(self, reason: str) -> Reply:
        return self.deny(reason)


class Cursor(Host):
    def __init__(self, event_name: str) -> None:
        super().__init__(event_name)
        self.can_ask = event_name == "beforeShellExecution"

    def context(self, text: str) -> Reply | None:
        return None if self.event_name == "beforeShellExecution" else {"additional_context": text}

    def ask(self, reason: str) -> Reply:
        return {"permission": "ask", "user_message": reason, "agent_message": reason}

    def deny(self, reason: str) -> Reply:
        return self.ask(reason) | {"permission": "deny"}

    def carry_on(self, reason: str) -> Reply:
        return {"followup_message": reason}


def detect(payload: dict[str, Any], usual_event_name: str) -> Host:
    """Environment variables are no guide: hosts set each other's, and run each other's hooks."""
    event = str(payload.get("hook_event_name") or usual_event_name)
    if "cursor_version" in payload or "conversation_id" in payload:
        return Cursor(event)
    if "sessionId" in payload and "hook_event_name" not in payload:
        return CopilotCli(event)
    if event.startswith(("Before", "After")) or event == "PreCompress":
        return Gemini(event)
    if "turn_id" in payload:
        return Codex(event)
    if "timestamp" not in payload:
        return Host(event)
    if tool := str(payload.get("tool_name", "")):
        is_vscode = "tool_use_id" in payload or tool in _VSCODE_TOOLS or "_in_file" in tool
        return VSCode(event) if is_vscode else CopilotCli(event)
    # Gemini's start is answered as VS Code's is.
    is_copilot = "transcript_path" not in payload or "stop_reason" in payload
    return CopilotCli(event) if is_copilot else VSCode(event)
