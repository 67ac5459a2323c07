"""Payloads captured from real hosts, replayed through the hooks."""

import io
import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import engram_py
from engram_py.agent_hooks.main import run
from engram_py.git.failure_log import failures
from engram_py.hosts import all_hosts, sender_of

CAPTURED = Path(__file__).parent / "captured"
NAMES = sorted(folder.name for folder in CAPTURED.iterdir())
ACTIONS = {
    "start": "SessionStart|SubagentStart|PreComp",
    "prompt": "UserPromptSubmit|BeforeAgent|chat",
    "pre-tool": "PreToolUse|BeforeTool|tool.execute.before",
    "post-tool": "PostToolUse|AfterTool|tool.execute.after",
    "stop": "Stop|AfterAgent|event.session.idle",
}
# What must be said in answer to a payload, by its file's name. The first fit counts.
EXPECTED = {
    r"(SessionStart|SubagentStart).*": "Frozen",
    r"(UserPromptSubmit|BeforeAgent|chat.message)": "Invoices use bankers rounding",
    r"UserPromptSubmit.in-subagent|BeforeTool.invoke_agent": "Frozen",
    r"PreToolUse.Bash.in-subagent|tool.execute.before.bash": "ASK_HUMAN",
    r"PreToolUse.(Read|Bash.read|Edit|apply_patch)": "loaded twice",
    r"tool.execute.before.(edit|read)": "loaded twice",
    r"(?i)(Post|AfterTool|tool.execute.after).*(bash|shell_command).failing": "make fixtures",
}


@pytest.fixture
def replay(repo, monkeypatch):
    repo.memory(20260101000001, "Invoices use bankers rounding")
    repo.memory(20260101000002, "billing.py is loaded twice", kind="trap", paths=["billing.py"])
    repo.memory(20260101000003, "No markers", status="frozen", triggers=["command:touch ask-*"])
    trigger = "output:cannot access 'missing.txt'"
    repo.memory(20260101000004, "Unbuilt", triggers=[trigger], instead="Run make fixtures")
    repo.write("billing.py", "rate = 1\n")

    def send(path, session):
        text = path.read_text("utf-8").replace('"/project', f'"{repo.root.as_posix()}')
        text = text.replace(" /project/", f" {repo.root.as_posix()}/")
        text = re.sub(r'("(?:session_?id|parent_agent_id)": ")', rf"\1{session}", text, flags=re.I)
        action = next((a for a, events in ACTIONS.items() if re.match(events, path.name)), None)
        if not action:
            return {}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        with redirect_stdout(io.StringIO()) as said:
            run([action], str(repo.root))
        return json.loads(said.getvalue())

    return send


@pytest.mark.parametrize("host", NAMES)
def test_each_payload_gets_its_fact_and_the_rest_get_nothing(repo, replay, host):
    for number, path in enumerate(sorted((CAPTURED / host).iterdir())):
        reply = replay(path, f"s{number}-")
        facts = [fact for name, fact in EXPECTED.items() if re.fullmatch(name, path.stem)]
        assert facts[0] in json.dumps(reply) if facts else reply == {}, path.name
    assert failures(repo.project.repository) == []


@pytest.mark.parametrize("host", sorted(set(NAMES) - {"claude"}))
def test_each_payload_is_put_down_to_its_host(host):
    for path in (CAPTURED / host).iterdir():
        if re.match("SessionEnd|Notification", path.name):
            continue  # never sent to us
        if not path.name.startswith("SubagentStop"):
            assert sender_of(json.loads(path.read_text("utf-8")), "").name == host, path.name


def test_gemini_gets_a_files_notes_after_the_read_and_no_briefing_for_each_request(replay):
    def send(name):
        return json.dumps(replay(CAPTURED / f"gemini/{name}.json", ""))

    assert send("BeforeTool.read_file") == "{}"
    assert "loaded twice" in send("AfterTool.read_file")
    send("PreCompress")
    recalled = send("BeforeAgent")
    assert "bankers" in recalled and "No markers" not in recalled and "twice" not in recalled


def test_copilot_is_briefed_once_by_two_sets_of_hooks(replay):
    def briefs(name):
        path = CAPTURED / f"copilot/{name}.json"
        return ["Frozen" in json.dumps(replay(path, "")) for _ in range(2)]

    assert briefs("SessionStart") == [True, False]
    assert briefs("SubagentStart") == [True, False]


def test_no_code_outside_the_package_names_a_host():
    # "cursor" and "generic" are ordinary words too.
    names = "|".join({host.name for host in all_hosts()} - {"cursor", "generic"})
    named = re.compile(rf"""["'](?:{names}|cursor)["']|hosts\.(?:{names}|cursor)\b""")
    package = Path(engram_py.__file__).parent
    for layer in ("agent_hooks", "install", "cli", "record"):
        for path in (package / layer).glob("*.py"):
            assert not named.search(path.read_text("utf-8")), path
