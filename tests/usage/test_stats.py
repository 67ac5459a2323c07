import json
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from engram_py.mcp.call import Home
from engram_py.mcp.tools import offered_tools
from engram_py.usage import log
from tests.agent_hooks.test_hooks import A, B, edit, hook, shell
from tests.support.repo import Repo

COLUMNS = ("briefed", "recalled", "warned", "paused", "heeded")
INSTALL = {"command": "npm install left-pad"}


def counts(repo, memory_id, **options):
    [row] = [m for m in repo.project.stats(**options).to_json()["memories"] if m["id"] == memory_id]
    return {name: row[name] for name in COLUMNS if row[name]}


def log_file(repo):
    return repo.root / ".git/engram/usage.jsonl"


def no_left_pad(repo, **fields):
    repo.memory(A, "No left-pad", kind="rejection", triggers=["package:left-pad"], **fields)


def quiet(repo):
    [overridden] = repo.json("stats")["overridden"]
    assert overridden["command"] in repo.engram("stats").stdout
    repo.engram(*shlex.split(overridden["command"])[1:])
    assert repo.json("stats")["overridden"] == []
    return overridden["command"]


def test_each_way_of_giving_a_memory_is_counted_and_no_prompt_is_kept(repo):
    repo.write("shop/a.py", "")
    triggers = ["output:EADDRINUSE", "package:left-pad"]
    repo.memory(A, "The port lingers", kind="trap", triggers=triggers)
    hook(repo, "start")
    repo.memory(B + 1, "The shop is cached", kind="trap", paths=["shop/"])
    repo.memory(B, "Invoices are numbered by year")
    hook(repo, "prompt", prompt="Please add left-pad for the zebra report")
    hook(repo, "pre-tool", tool_name="Read", tool_input={"file_path": "shop/a.py"})
    failed = {"hook_event_name": "PostToolUseFailure", "error": "listen EADDRINUSE :3000"}
    hook(repo, "post-tool", tool_input={"command": "npm start"}, **failed)
    hook(repo, "post-tool", tool_input={"command": "ls"}, hook_event_name="PostToolUse")
    assert counts(repo, A) == {"briefed": 1, "recalled": 2}
    assert counts(repo, B + 1) == {"recalled": 1}
    report = repo.json("stats")
    assert [memory["id"] for memory in report["never_used"]] == [B]
    assert report["tokens"] > 100 and report["hooks"]["runs"] == 5
    assert 0 < report["hooks"]["median_ms"] < report["hooks"]["total_ms"]
    assert "zebra" not in log_file(repo).read_text()


def test_only_the_same_agent_in_the_same_session_overrides_a_pause(repo):
    no_left_pad(repo)
    for who in ({}, {"agent_id": "a1"}, {"session_id": "other"}):
        hook(repo, "pre-tool", tool_input=INSTALL, **who)
    assert counts(repo, A) == {"paused": 3, "heeded": 3}
    for _ in range(2):
        hook(repo, "pre-tool", tool_input=INSTALL)
    assert counts(repo, A) == {"paused": 3, "heeded": 2}
    assert repo.json("stats")["overridden"] == []


def test_two_hooks_that_pause_one_call_count_once(repo):
    no_left_pad(repo)
    hook(repo, "pre-tool", tool_input=INSTALL)
    log_file(repo).write_text(log_file(repo).read_text() * 2)
    assert counts(repo, A) == {"paused": 1, "heeded": 1}


def test_an_overridden_trigger_is_dropped(repo):
    no_left_pad(repo)
    for _ in range(2):
        shell(repo, "cd . && npm install left-pad")
    assert "--drop package:left-pad" in quiet(repo)
    assert repo.project.guard(command="npm install left-pad").verdict.name == "PROCEED"


@pytest.mark.parametrize("example", ["+ redis.Redis(host=url)", "+ cache = redis.Redis(host=url)"])
def test_an_overridden_guess_gets_the_line_that_caused_it_as_a_fine_example(repo, example):
    repo.memory(A, "Redis lost jobs on restart", kind="attempt", against=[example])
    repo.write("app.py", "")
    added = "".join(f"total_{n} = {n}\n" for n in range(9)) + "cache = redis.Redis(host=url)\n"
    assert "PAUSE" in str(edit(repo, "app.py", "", added))
    edit(repo, "app.py", "", added)
    assert quiet(repo).endswith("--fine '+ cache = redis.Redis(host=url)'")
    assert repo.project.guard(edit=added, files=["app.py"]).verdict.name == "PROCEED"


def test_an_action_that_a_person_allows_is_not_heeded(repo):
    no_left_pad(repo, status="frozen")
    hook(repo, "pre-tool", tool_input=INSTALL)
    assert counts(repo, A) == {"paused": 1, "heeded": 1}
    hook(repo, "post-tool", tool_input=INSTALL, hook_event_name="PostToolUse")
    assert counts(repo, A) == {"paused": 1}
    assert quiet(repo).endswith("--unfreeze")


@pytest.mark.parametrize(
    "secret", ["ghp_" + "aB3dE6gH9j" * 4, "-H 'Authorization: Bearer hunter2'", "-u me:hunter2"]
)
def test_a_secret_is_not_kept(repo, secret):
    repo.memory(A, "No curl", kind="rejection", triggers=["command:curl"])
    for _ in range(2):
        shell(repo, f"curl {secret} localhost")
    assert counts(repo, A) == {"paused": 1}
    assert "localhost" not in log_file(repo).read_text()


def test_the_cli_and_mcp_count_what_they_give(repo):
    no_left_pad(repo)
    repo.engram("resume")
    repo.engram("guard", "--command", INSTALL["command"])
    repo.engram("search", "left-pad")
    assert counts(repo, A) == {"briefed": 1, "warned": 1}
    tools, home = offered_tools(read_only=True), Home(str(repo.root), None)
    for name, given in {"resume": {}, "guard": INSTALL, "get_memory": {"id": A}}.items():
        tools[name].run(home, given)
    assert counts(repo, A) == {"briefed": 2, "recalled": 1, "warned": 2}


@pytest.mark.parametrize("switch", ["setting", "variable"])
def test_it_can_be_turned_off(repo, monkeypatch, switch):
    no_left_pad(repo)
    if switch == "setting":
        repo.write(".agents/engram.yml", "stats: false\n")
    else:
        monkeypatch.setenv(log.OFF_SWITCH, "1")
    assert shell(repo, INSTALL["command"])["permissionDecision"] == "deny"
    hook(repo, "post-tool", tool_input={"command": "ls"}, hook_event_name="PostToolUse")
    repo.engram("resume")
    assert not log_file(repo).exists()
    assert "Counting is off" in repo.engram("stats").stdout


def test_days_an_empty_log_and_a_damaged_one(repo):
    no_left_pad(repo)
    assert "Nothing has been counted" in repo.engram("stats").stdout
    for days in ("0", "-3", "soon"):
        assert "hint:" in repo.engram("stats", "--days", days, code=1).stderr
    old = json.dumps({"at": time.time() - 3 * 86400, "briefed": [str(A)]})
    repo.write(".git/engram/usage.jsonl", f'{old}\n[]\n7\n{{"at":"x"}}\n\0\n{{"at":1,"brie')
    repo.engram("resume")
    assert counts(repo, A) == counts(repo, A, days=10**20) == {"briefed": 2}
    assert counts(repo, A, days=2) == {"briefed": 1}


def test_a_log_that_cannot_be_written_changes_no_answer(repo):
    no_left_pad(repo)
    log_file(repo).mkdir(parents=True)
    assert shell(repo, INSTALL["command"])["permissionDecision"] == "deny"
    assert "left-pad" in repo.engram("resume").stdout
    assert counts(repo, A) == {}


def test_worktrees_and_hooks_that_run_side_by_side_share_the_log(repo, tmp_path):
    no_left_pad(repo)
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    places = [repo, Repo(tmp_path / "other")] * 2
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: hook(places[n], "start", session_id=str(n)), range(4)))
    assert counts(repo, A) == {"briefed": 4}


def test_the_oldest_records_make_room(repo, monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 300)
    repository = repo.project.repository
    for tokens in range(1, 101):
        usage = log.Usage()
        usage.count_tokens("word" * tokens)
        usage.save(repository)
    kept = [record["tokens"] for record in log.records(repository)]
    assert 10 <= len(kept) <= 20 and kept == list(range(kept[0], 101))
