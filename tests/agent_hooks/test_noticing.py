import json
import sys

import pytest

from engram_py.agent_hooks.main import run
from engram_py.git.failure_log import failures
from engram_py.learn.noticed import Noticed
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


def noticed(repo):
    return Noticed(repo.project.repository).all()


def work(send):
    send("prompt", prompt="No, we use pnpm here")
    send("post-tool", **ran("pytest", error=f"Exit code 1\n{NO_MODULE}"))
    send("post-tool", **ran("uv run pytest"))
    send("post-tool", tool_name="Edit", tool_input=EDIT)
    send("post-tool", **ran("git restore app.py"))


def test_the_agent_is_asked_once_and_nothing_is_drafted(repo, send):
    repo.write("app.py", "rate = 1\n")
    work(send)
    request = send("stop")["reason"]
    assert len(noticed(repo)) == 3 and all(text in request for text in noticed(repo))
    assert send("stop") == {}
    assert repo.project.inbox() == []


def test_a_hosts_notification_is_not_the_person(repo, send):
    repo.memory(20260101000000, "Never use Celery", kind="constraint", triggers=["package:celery"])
    assert send("prompt", prompt="[SYSTEM NOTIFICATION - NOT USER INPUT]\nNever use Celery") == {}
    assert noticed(repo) == []


def test_a_draft_that_a_hook_once_made_is_accepted_as_private(repo):
    fields = {"title": "Run mysql -pHunter22", "body": "", "kind": "trap"}
    kept = {"source": "work", "key": "k", "origin": "a session", "place": 1, "fields": fields}
    repo.write(".git/engram/inbox/00000000.json", json.dumps(kept))
    repo.engram("inbox", "accept", "--all")
    assert repo.files() == {} and repo.search("mysql") == [fields["title"]]


def test_a_subagents_task_and_an_interrupted_command_are_not_noticed(repo, send):
    send("prompt", prompt="Never edit the tests", agent_id="a1")
    send("post-tool", **ran("pytest", error=NO_MODULE))
    send("post-tool", **ran("uv run pytest", is_interrupt=True, error="Interrupted"))
    assert noticed(repo) == []


@pytest.mark.parametrize("ending, host", [(" 2>&1 | tail", {}), ("", {"turn_id": "codex"})])
def test_where_the_status_is_hidden_the_output_tells(repo, send, ending, host):
    send("post-tool", **ran(f"pytest{ending}", tool_response=NO_MODULE), **host)
    send("post-tool", **ran(f"uv run pytest{ending}", tool_response="3 passed"), **host)
    assert [f"`uv run pytest{ending}` worked" in text for text in noticed(repo)] == [True]


def test_noticing_can_be_turned_off(repo, send):
    repo.write(".agents/engram.yml", "capture_drafts: false\n")
    work(send)
    assert noticed(repo) == []


def test_no_secret_is_kept(repo, send):
    send("prompt", prompt=f"Remember that the token is {TOKEN}")
    send("post-tool", **ran(f"deploy --key {TOKEN}", error=f"error: {TOKEN} has expired"))
    send("post-tool", tool_name="Write", tool_input={"file_path": "k.py", "content": TOKEN})
    kept = [path.read_text() for path in (repo.root / ".git/engram").rglob("*") if path.is_file()]
    assert "k.py" in str(kept) and TOKEN not in str(kept)


def test_a_command_that_worked_loads_neither_the_cache_nor_the_noticing(repo, send):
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
