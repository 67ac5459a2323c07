import json
import re
from pathlib import Path

import pytest

from engram_py.learn import sessions
from engram_py.learn.draft import Draft
from tests.support.work import NO_MODULE

SAID = "No, we use pnpm here"
OLD, NEW = "rate = 1", "rate = memoize(fetch)"
PATCH = f"*** Begin Patch\n*** Update File: app.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch"
# A command with its status and output. None stands for the edit.
STEPS = [("pytest", 1, NO_MODULE), ("uv run pytest", 0, "ok"), None, ("git restore app.py", 0, "")]
EDIT = {"file_path": "app.py", "old_string": OLD, "new_string": NEW}


def claude(cwd):
    def line(role, content, **more):
        return {"type": role, "cwd": cwd, "message": {"content": content}, **more}

    lines = [line("user", SAID), line("user", "Never edit tests", isSidechain=True)]
    for n, step in enumerate(STEPS):
        command, status, output = step or ("", 0, "")
        name, given = ("Bash", {"command": command}) if step else ("Edit", EDIT)
        result = {"tool_use_id": n, "is_error": bool(status), "content": output}
        lines.append(
            line("assistant", [{"type": "tool_use", "id": n, "name": name, "input": given}])
        )
        lines.append(line("user", [{"type": "tool_result", **result}]))
    return f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', cwd)}/s.jsonl", lines


def rollout(cwd, payloads):
    lines = [{"type": "session_meta", "payload": {"cwd": cwd}}, *({"payload": p} for p in payloads)]
    return ".codex/sessions/2026/01/02/rollout-1.jsonl", lines


def codex(cwd):
    items = [{"type": "UserMessage", "content": [{"text": SAID}]}]
    for step in STEPS:
        if step:
            ran = {"command": ["bash", "-c", step[0]], "cwd": Path(cwd).as_uri()}
            result = {"exit_code": step[1], "aggregated_output": step[2]}
            items.append({"type": "CommandExecution", **ran, **result})
        else:
            change = {"type": "update", "unified_diff": f"@@ -1 +1 @@\n-{OLD}\n+{NEW}\n"}
            changes = {f"{cwd}/app.py": change}
            items.append({"type": "FileChange", "status": "completed", "changes": changes})
    return rollout(cwd, [{"type": "item_completed", "item": item} for item in items])


def older_codex(cwd):
    payloads = [{"type": "user_message", "message": SAID}]
    for step in STEPS:
        command, status, output = step or ("", 0, "")
        arguments = json.dumps({"command": ["bash", "-lc", command]} if step else {"input": PATCH})
        call = {"name": "shell" if step else "apply_patch", "arguments": arguments}
        answer = json.dumps({"output": output, "metadata": {"exit_code": status}})
        payloads.append({"type": "function_call", "call_id": "c", **call})
        payloads.append({"type": "function_call_output", "call_id": "c", "output": answer})
    return rollout(cwd, payloads)


def gemini(cwd):
    marker = Path.home() / ".gemini/tmp/shop/.project_root"
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.write_text(cwd)
    said = f"<hook_context>Never edit tests</hook_context>\n\n{SAID}"
    lines = [{"kind": "main"}, {"id": "u", "type": "user", "content": [{"text": said}]}]
    for n, step in enumerate(STEPS):
        command, status, output = step or ("", 0, "")
        name, given = ("run_shell_command", {"command": command}) if step else ("replace", EDIT)
        response = {"output": f"Output: {output}" + ("\nExit Code: 1" if status else "")}
        call = {
            "name": name,
            "args": given,
            "result": [{"functionResponse": {"response": response}}],
        }
        for state in ("scheduled", "success"):
            lines.append({"id": n, "type": "gemini", "toolCalls": [call | {"status": state}]})
    return ".gemini/tmp/shop/chats/session-1.jsonl", lines


def copilot(cwd):
    lines = [
        {"type": "session.start", "data": {"context": {"cwd": cwd}}},
        {"type": "user.message", "data": {"content": SAID}},
        {"type": "user.message", "agentId": "a", "data": {"content": "Never edit tests"}},
    ]
    for step in STEPS:
        command, status, output = step or ("", 0, "")
        edit = {"path": "app.py", "old_str": OLD, "new_str": NEW}
        name, given = ("bash", {"command": command}) if step else ("edit", edit)
        result = {"content": f"{output}\n<shellId: 0 completed with exit code {status}>"}
        lines.append(
            {"type": "tool.execution_start", "data": {"toolName": name, "arguments": given}}
        )
        lines.append(
            {"type": "tool.execution_complete", "data": {"success": True, "result": result}}
        )
    return ".copilot/session-state/s/events.jsonl", lines


HOSTS = [claude, codex, older_codex, gemini, copilot]


@pytest.fixture
def learned(repo, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "person"))
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(variable, raising=False)

    def learned(host, cwd):
        name, lines = host(str(cwd))
        path = Path.home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        odd = ["[]", '{"type": "user", "message": 7, "payload": [], "data": null}', '{"type": "us']
        path.write_text("\n".join([*map(json.dumps, lines), *odd]))
        return [one for one in sessions.drafts(repo.project.repository) if isinstance(one, Draft)]

    return learned


@pytest.mark.parametrize("host", HOSTS)
def test_a_transcript_gives_the_drafts_that_the_hooks_did(repo, learned, host):
    def send(action, **payload):
        repo.engram("agent-hook", action, stdin=json.dumps({"cwd": str(repo.root)} | payload))

    send("prompt", prompt=SAID)
    for step in STEPS:
        command, status, output = step or ("", 0, "")
        name, given = ("Bash", {"command": command}) if step else ("Edit", EDIT)
        send("post-tool", tool_name=name, tool_input=given, error=output if status else "")
    live = {path.stem for path in (repo.root / ".git/engram/inbox").iterdir()}
    assert len(live) == 3
    assert {draft.id for draft in learned(host, repo.root)} == live


@pytest.mark.parametrize("host", HOSTS)
def test_another_projects_transcripts_give_nothing(repo, learned, host):
    repo.git("init", "-q", "nested")
    assert learned(host, repo.root / "nested") == []
    assert learned(host, f"{repo.root}-old") == []
