import json
import sys

import pytest

from engram_py.agent_hooks.main import run
from engram_py.learn import inbox
from engram_py.store.hook_log import failures
from tests.support.work import NO_MODULE, TOKEN

EDIT = {"file_path": "app.py", "old_string": "rate = 1", "new_string": "rate = memoize(fetch)"}


@pytest.fixture
def send(repo, monkeypatch, capsys):
    def send(action, **payload):
        sent = {"session_id": "s", "cwd": str(repo.root), "permission_mode": "default"} | payload
        monkeypatch.setattr("engram_py.agent_hooks.main._read_payload", lambda: sent)
        run([action])
        assert failures(repo.project.repository) == []
        return json.loads(capsys.readouterr().out)

    return send


def ran(command, **result):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **result}


def waiting(repo):
    return inbox.Inbox(repo.project.repository).drafts()


def work(send):
    send("prompt", prompt="No, we use pnpm here")
    send("post-tool", **ran("pytest", error=f"Exit code 1\n{NO_MODULE}"))
    send("post-tool", **ran("uv run pytest"))
    send("post-tool", tool_name="Edit", tool_input=EDIT)
    send("post-tool", **ran("git restore app.py"))


def test_a_sessions_drafts_are_named_at_its_end_and_work_once_accepted(repo, send):
    repo.write("app.py", "rate = 1\n")
    work(send)
    drafts = waiting(repo)
    assert [draft.memory.kind for draft in drafts] == ["constraint", "trap", "attempt"]
    request = send("stop")["reason"]
    assert "We use pnpm here" in request
    assert f"engram inbox accept {' '.join(draft.id for draft in drafts)}" in request
    assert send("stop") == {}

    repo.engram("inbox", "accept", "--all")
    assert "uv run pytest" in str(send("post-tool", **ran("pytest -x", error=NO_MODULE)))
    assert "threw it away" in str(send("pre-tool", tool_name="Edit", tool_input=EDIT))


def test_a_dismissed_draft_is_not_asked_about_or_made_again(repo, send):
    work(send)
    inbox.Inbox(repo.project.repository).settle(waiting(repo))
    work(send)
    assert send("stop") == {} and waiting(repo) == []


def test_a_subagents_task_and_an_interrupted_command_draft_nothing(repo, send):
    send("prompt", prompt="Never edit the tests", agent_id="a1")
    send("post-tool", **ran("pytest", error=NO_MODULE))
    send("post-tool", **ran("uv run pytest", is_interrupt=True, error="Interrupted"))
    assert waiting(repo) == []


def test_a_command_that_moved_the_shell_is_read_from_where_it_began(repo, send):
    repo.write("api/app.py", "")
    send("post-tool", **ran("pytest", error=NO_MODULE))
    send("post-tool", **ran("cd api && pytest"), cwd=str(repo.root / "api"))
    assert [draft.memory.instead for draft in waiting(repo)] == ["Run `cd api && pytest`."]


@pytest.mark.parametrize("ending, host", [(" 2>&1 | tail", {}), ("", {"turn_id": "codex"})])
def test_where_the_status_is_hidden_the_output_tells(repo, send, ending, host):
    send("post-tool", **ran(f"pytest{ending}", tool_response=NO_MODULE), **host)
    send("post-tool", **ran(f"uv run pytest{ending}", tool_response="3 passed"), **host)
    assert [draft.memory.instead for draft in waiting(repo)] == ["Run `uv run pytest`."]


def test_drafting_can_be_turned_off(repo, send):
    repo.write(".agents/engram.yml", "capture_drafts: false\n")
    work(send)
    assert waiting(repo) == []


def test_no_secret_is_kept(repo, send):
    send("prompt", prompt=f"Remember that the token is {TOKEN}")
    send("post-tool", **ran(f"deploy --key {TOKEN}", error=f"error: {TOKEN} has expired"))
    send("post-tool", tool_name="Write", tool_input={"file_path": "k.py", "content": TOKEN})
    kept = [path.read_text() for path in (repo.root / ".git/engram").rglob("*") if path.is_file()]
    assert "k.py" in str(kept) and TOKEN not in str(kept)


def test_the_oldest_draft_makes_room(repo, send, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_PER_SOURCE", 2)
    for tool in ("npm", "pip", "make"):
        send("prompt", prompt=f"Never use {tool}")
    assert [draft.memory.title for draft in waiting(repo)] == ["Never use pip", "Never use make"]


def test_a_command_that_worked_loads_neither_the_cache_nor_the_drafting(repo, send):
    work(send)
    sent = json.dumps({"session_id": "s", "cwd": str(repo.root)} | ran("make docs"))
    argv = (sys.executable, "-X", "importtime", "-m", "engram_py", "agent-hook", "post-tool")
    imported = repo.run(*argv, stdin=sent).stderr
    assert "learn.history" in imported
    assert not any(name in imported for name in ("sqlite3", "learn.work", "engram_py.store"))


def test_a_personal_memory_is_told_though_its_id_was(repo, send):
    made = json.loads(repo.engram("new", "Mine", "--personal", "--path", "b.py", "--json").stdout)
    repo.memory(made["id"], "Ours", paths=["a.py"])
    for path, title in (("a.py", "Ours"), ("b.py", "Mine")):
        repo.write(path, "")
        assert title in str(send("pre-tool", tool_name="Read", tool_input={"file_path": path}))
