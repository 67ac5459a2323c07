import json
import sys

import pytest

from tests.agent_hooks.test_hooks import A, B, context, edit, hook, shell
from tests.support.payloads import payload
from tests.support.repo import Repo


def read(repo, path, **more):
    given = {"file_path": str(repo.root / path)}
    return hook(repo, "pre-tool", tool_name="Read", tool_input=given, **more)


def test_opening_a_file_brings_three_notes_once_and_leaves_the_warning(repo):
    repo.write("shop/a.py", "")
    repo.memory(A, "Prices are cents", paths=["shop/a.py"], triggers=["text:float("])
    for n in range(4):
        repo.memory(B + n, f"Shop rule {n}", paths=["shop/"])
    notes = [line for line in context(read(repo, "shop/a.py")).splitlines() if line[:2] == "- "]
    assert len(notes) == 3 and "Prices are cents" in notes[0]
    assert read(repo, "shop/a.py") == shell(repo, "cat shop/a.py") == {}
    assert edit(repo, "shop/a.py", "", "x = 1") == {}
    assert "engram PAUSE" in str(edit(repo, "shop/a.py", "", "float(y)"))


def test_a_command_that_shows_a_file_brings_its_notes(repo):
    repo.write("shop/a.py", "")
    repo.memory(A, "Prices are cents", paths=["shop/"])
    assert "cents" in shell(repo, "cd shop && sed -n 1,9p a.py", "codex")["additionalContext"]


def test_a_known_failure_is_explained_once_and_a_quotation_of_it_never(repo):
    repo.memory(A, "The port lingers", triggers=["output:EADDRINUSE"], instead="Run make down")

    def ran(command, output):
        given = {"tool_input": {"command": command}, "tool_response": output}
        return hook(repo, "post-tool", "codex", hook_event_name="PostToolUse", **given)

    assert ran("npm start", "Error: no such script") == {}
    assert ran("grep -r 'EADDRINUSE|x' docs | head", "docs/a.md: EADDRINUSE") == {}
    assert "make down" in context(ran("npm start", "listen EADDRINUSE :3000"))
    assert ran("npm start", "listen EADDRINUSE :3000") == {}


@pytest.mark.parametrize("tool", ["Bash", "Read"])
def test_after_a_tool_that_worked_the_library_is_not_imported(repo, tool):
    sent = {"hook_event_name": "PostToolUse", "tool_name": tool, "tool_response": {"stdout": "x"}}
    argv = (sys.executable, "-X", "importtime", "-m", "engram_py", "agent-hook", "post-tool")
    done = repo.run(*argv, stdin=json.dumps(sent))
    assert done.stdout == "{}\n"
    assert "sqlite3" not in done.stderr and "engram_py.git" not in done.stderr


def test_each_subagent_gets_a_short_briefing_and_its_own_warnings(repo):
    repo.memory(A, "No left-pad", kind="rejection", triggers=["package:left-pad"])
    for n in range(40):
        repo.memory(B + n, f"Service {n} keeps its own queue, and retries with a growing delay")
    short = context(hook(repo, "start", hook_event_name="SubagentStart", agent_id="a1"))
    assert "left-pad" in short and len(short) < len(context(hook(repo, "start")))
    install = {"tool_input": {"command": "npm i left-pad"}}
    for agent in ({}, {"agent_id": "a1"}, {"agent_id": "a2"}):
        replies = [str(hook(repo, "pre-tool", **install, **agent)) for _ in range(2)]
        assert ["PAUSE" in reply for reply in replies] == [True, False]


@pytest.mark.parametrize("ending", ["returned", "interrupted"])
def test_a_gemini_subagent_is_known_by_the_call_that_runs_it(repo, ending):
    repo.memory(A, "No left-pad", kind="rejection", triggers=["package:left-pad"])
    task = {"agent_name": "generalist", "prompt": "Pad the names."}
    delegation = {"tool_name": "invoke_agent", "tool_input": task}

    def send(action, event, **call):
        return hook(repo, action, "gemini-cli", "BeforeTool.shell", hook_event_name=event, **call)

    def pauses(command):
        call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
        return "PAUSE" in str(send("pre-tool", "BeforeTool", **call))

    assert pauses("npm i left-pad")
    reply = send("pre-tool", "BeforeTool", **delegation)
    changed = reply["hookSpecificOutput"]["tool_input"]
    assert changed["agent_name"] == "generalist"
    assert changed["prompt"].startswith("Pad the names.") and "No left-pad" in changed["prompt"]
    assert pauses("npm i left-pad") and not pauses("npm i left-pad")
    assert pauses("yarn add left-pad")
    if ending == "returned":
        send("post-tool", "AfterTool", **delegation)
    else:
        hook(repo, "prompt", "gemini-cli", "BeforeAgent", prompt="Stop that.")
    assert pauses("yarn add left-pad") and not pauses("npm i left-pad")


@pytest.mark.parametrize(
    ("host", "tool_call", "prompt"),
    [
        ("codex", "PreToolUse.shell", "UserPromptSubmit"),
        ("gemini-cli", "BeforeTool.shell", "BeforeAgent"),
        ("cursor", "beforeShellExecution", "beforeSubmitPrompt"),
    ],
)
def test_only_a_persons_yes_lifts_a_refusal(repo, host, tool_call, prompt):
    repo.memory(A, "No Postgres", status="frozen", triggers=["package:psycopg"])

    def is_refused_after(message, **sender):
        hook(repo, "prompt", host, prompt, prompt=message, **sender)
        return '"deny"' in json.dumps(hook(repo, "pre-tool", host, tool_call))

    assert is_refused_after("Yes")
    assert is_refused_after("Yes", agent_id="a1")
    assert is_refused_after("No")
    assert not is_refused_after("Yes")
    assert is_refused_after("Wait, I was wrong")


def test_the_task_survives_compaction_without_its_secrets(repo):
    def after_compaction(*prompts):
        for prompt in prompts:
            hook(repo, "prompt", prompt=prompt)
        return context(hook(repo, "start", name="SessionStart.compact"))

    assert "Port the exporter" in after_compaction("Port the exporter to Rust", "thanks, go on")
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    assert token not in after_compaction(f"Deploy the exporter with {token}")
    assert all(token not in log.read_text() for log in repo.root.glob(".git/engram/sessions/*"))


def test_copilot_is_briefed_by_the_first_tool_call_after_compaction(repo):
    repo.memory(A, "Keep it small")
    transcript = {"transcript_path": "/state/events.jsonl"}
    assert hook(repo, "start", "copilot-cli", "PreCompact", **transcript) == {}
    assert "Keep it small" in hook(repo, "pre-tool", "copilot-cli")["additionalContext"]
    assert hook(repo, "pre-tool", "copilot-cli") == {}


def test_cursor_is_briefed_without_a_start_and_guarded_in_every_root(repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    repo.memory(A, "Keep it small")
    other.memory(B, "The API is closed", status="frozen", triggers=["edit:api/**"])
    roots = {"workspace_roots": [str(tmp_path), str(repo.root), str(other.root)]}
    first, second = (hook(repo, "prompt", "cursor", "beforeSubmitPrompt", **roots) for _ in "12")
    assert "Keep it small" in str(first) and "The API is closed" in str(first) and second == {}
    sent = payload("cursor", "preToolUse.write", repo, **roots)
    sent["tool_input"]["file_path"] = str(other.root / "api/new.py")
    assert hook(repo, "pre-tool", "cursor", "preToolUse.write", **sent)["permission"] == "deny"
