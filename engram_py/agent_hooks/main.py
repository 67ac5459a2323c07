"""`engram agent-hook EVENT`. Whatever goes wrong, it prints one JSON object and exits 0."""

import json
import os
import sys
from contextlib import suppress
from typing import Any

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.hosts import Reply, detect
from engram_py.agent_hooks.session import Session
from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.project import Project

EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "pre-tool": "PreToolUse",
    "stop": "Stop",
}
_PATIENCE_SECONDS = 0.3


def run(arguments: list[str], folder: str | None = None) -> int:
    event = next((word for word in arguments if word in EVENTS), "")
    payload: dict[str, Any] = {}
    try:
        payload = _read_payload()
        reply = _answer(event, payload, folder or _folder_of(payload))
    except Exception as error:
        reply = _failed(event, payload, folder, error)
    with suppress(OSError):
        print(json.dumps(reply), flush=True)
    return 0


def _read_payload() -> dict[str, Any]:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1)
    if len(data) > limits.PAYLOAD_BYTES:
        raise EngramError("the payload is over the limit of 10 MB", hint="It was not checked.")
    # Refusing a payload for a stray byte would let its action go unchecked.
    payload = json.loads(data.decode(errors="replace").lstrip("\ufeff")) if data.strip() else {}
    if not isinstance(payload, dict):
        raise EngramError("the payload is not a JSON object", hint="Check the hook's settings.")
    return payload


def _folder_of(payload: dict[str, Any]) -> str:
    roots = payload.get("workspace_roots")
    given = (payload.get("cwd"), *(roots if isinstance(roots, list) else ()))
    for folder in (*given, os.environ.get("CLAUDE_PROJECT_DIR")):
        if isinstance(folder, str) and os.path.isdir(folder):
            return folder
    return os.curdir


def _answer(event: str, payload: dict[str, Any], folder: str) -> Reply:
    if event == "pre-tool":
        from engram_py.agent_hooks.pre_tool import on_pre_tool as handle
        from engram_py.agent_hooks.tools import is_guarded

        if not is_guarded(payload):
            return {}
    elif event == "start":
        from engram_py.agent_hooks.start import on_start as handle
    elif event == "prompt":
        from engram_py.agent_hooks.prompt import on_prompt as handle
    elif event == "stop":
        from engram_py.agent_hooks.stop import on_stop as handle
    else:
        raise EngramError("no event was named", hint=f"Use one of: {', '.join(EVENTS)}.")
    project = Project.open(folder)
    project.patience = _PATIENCE_SECONDS
    names = (payload.get(key) for key in ("session_id", "sessionId", "conversation_id"))
    session = Session(project.repository, str(next(filter(None, names), "")))
    host = detect(payload, EVENTS[event])
    return handle(Call(payload, host, project, session, os.path.realpath(folder)))


def _failed(event: str, payload: dict[str, Any], folder: str | None, error: Exception) -> Reply:
    from engram_py.store.hook_log import log_failure

    known = isinstance(error, EngramError)
    message = str(error) if known else f"{type(error).__name__}: {error}"
    with suppress(Exception):
        repository = Project.open(folder or _folder_of(payload)).repository
        if repository.keeps_state:
            log_failure(repository, event or "agent-hook", message)
    if event != "start" or "trigger" in payload:
        return {}
    notice = f"engram: memory is inactive in this session: {message[:300]}. See `engram doctor`."
    return detect(payload, EVENTS[event]).context(notice) or {}
