import json
import sqlite3
import sys
from contextlib import closing

import pytest

from engram_py.git.failure_log import failures
from engram_py.model.quoting import CLOSING
from tests.support.payloads import FOLDER, payload
from tests.support.repo import Repo

A, B = 20260101120000, 20260102120000
TOOL_CALLS = sorted(
    (path.parent.name, path.stem)
    for path in FOLDER.glob("*/*.json")
    if "tool" in path.stem.lower() or path.stem == "beforeShellExecution"
)


def hook(repo, event, host="claude-code", name=None, **overrides):
    usual = {"start": "SessionStart", "prompt": "UserPromptSubmit", "stop": "Stop"}
    sent = payload(host, name or usual.get(event, "PreToolUse.shell"), repo, **overrides)
    return json.loads(repo.engram("agent-hook", event, stdin=json.dumps(sent)).stdout)


def shell(repo, command, host="claude-code"):
    return hook(repo, "pre-tool", host, tool_input={"command": command}).get(
        "hookSpecificOutput", {}
    )


def context(reply):
    return reply["hookSpecificOutput"]["additionalContext"]


def shape(reply):
    """The reply with its prose taken out."""
    return {
        key: shape(value) if isinstance(value, dict) else "..." if " " in value else value
        for key, value in reply.items()
    }


def nested(event="PreToolUse", **values):
    return {"hookSpecificOutput": {"hookEventName": event, **values}}


DENIES = nested(permissionDecision="deny", permissionDecisionReason="...")
PAUSES = {
    **dict.fromkeys(("claude-code", "vscode-local", "codex"), DENIES),
    "copilot-cli": {"permissionDecision": "deny", "permissionDecisionReason": "..."},
    "copilot-cli-camel": {"permissionDecision": "deny", "permissionDecisionReason": "..."},
    "gemini-cli": {"decision": "deny", "reason": "..."},
    "cursor": {"permission": "deny", "user_message": "...", "agent_message": "..."},
}


@pytest.mark.parametrize(("host", "name"), TOOL_CALLS)
def test_every_tool_call_of_every_host_is_guarded_in_its_dialect(repo, host, name):
    deletes = name.endswith("delete")
    repo.memory(
        A, "Psycopg", "No server.", kind="rejection", triggers=["edit:src/cache.py"] * deletes
    )
    reply = hook(repo, "pre-tool", host, name)
    assert shape(reply) == PAUSES[host]
    assert "No server." in json.dumps(reply)
    assert hook(repo, "pre-tool", host, name) == {}


def test_read_first_is_context_once_for_each_memory(repo):
    repo.memory(A, "The cache is generated", kind="trap", paths=["src/cache.py"])
    reply = hook(repo, "pre-tool", name="PreToolUse.edit")
    assert shape(reply) == nested(additionalContext="...")
    assert "The cache is generated" in context(reply) and context(reply).endswith(CLOSING)
    assert shell(repo, "echo x > src/cache.py") == {}
    assert hook(repo, "pre-tool", name="PreToolUse.edit", session_id="another") == reply


def test_context_that_an_event_cannot_carry_comes_with_the_next_that_can(repo):
    repo.memory(A, "The cache is generated", kind="trap", paths=["src/cache.py"])
    call = (repo, "pre-tool", "gemini-cli", "BeforeTool.edit")
    assert list(hook(*call)) == ["systemMessage"]
    assert "generated" in context(hook(*call, hook_event_name="AfterTool"))
    assert hook(*call, hook_event_name="AfterTool") == {}


def test_a_failed_command_warns_once_and_reading_never_does(repo):
    repo.memory(A, "`npm run deploy` from a laptop", kind="attempt")
    for command in ("ls", "git status", "grep deploy README.md"):
        assert shell(repo, command) == {}
    assert [bool(shell(repo, "npm run deploy")) for _ in range(2)] == [True, False]
    assert shell(repo, "cd . && npm run deploy")["permissionDecision"] == "deny"


def test_rewriting_a_file_is_judged_by_the_lines_that_it_adds(repo):
    repo.memory(A, "Psycopg", kind="rejection")
    repo.write("src/pg.py", "import psycopg\nold = 1\n")
    assert hook(repo, "pre-tool", name="PreToolUse.write") == {}


def edit(repo, path, old, new):
    given = {"file_path": str(repo.root / path), "old_string": old, "new_string": new}
    return hook(repo, "pre-tool", name="PreToolUse.edit", tool_input=given)


def test_an_edit_is_judged_within_its_whole_file(repo):
    repo.memory(A, "No Redis", status="frozen", triggers=["package:redis"])
    repo.write("pyproject.toml", '[project]\nkeywords = [\n"a",\n]\ndependencies = [\n"b",\n]\n')
    assert "ASK_HUMAN" not in str(edit(repo, "pyproject.toml", '"a",', '"a",\n"redis",'))
    assert "ASK_HUMAN" in str(edit(repo, "pyproject.toml", '"b",', '"b",\n"redis",'))


def test_a_note_follows_the_warning_once_and_does_not_use_it_up(repo):
    repo.memory(A, "Prices are cents", paths=["shop/"], triggers=["text:float("])
    repo.memory(B, "No eval", triggers=["text:eval("])
    first = edit(repo, "shop/a.py", "", "eval(x)")["hookSpecificOutput"]["permissionDecisionReason"]
    warning, _, notes = first.partition(CLOSING)
    assert f"#{B}" in warning and f"#{A}" not in warning and f"#{A}" in notes
    assert edit(repo, "shop/a.py", "", "y = 2") == {}
    assert "engram PAUSE" in str(edit(repo, "shop/a.py", "", "float(y)"))


def test_discarding_unsaved_work_is_refused_once(repo):
    repo.write("a.py", "1\n")
    repo.commit()
    repo.write("a.py", "2\n")
    replies = [shell(repo, "git checkout -- a.py") for _ in range(2)]
    assert [reply.get("permissionDecision") for reply in replies] == ["deny", None]


def test_ask_human_is_never_muted(repo):
    assert [shell(repo, "git push -f")["permissionDecision"] for _ in range(3)] == ["ask"] * 3


def test_a_host_that_cannot_ask_refuses_until_the_person_has_agreed(repo):
    def decision(command="git push -f"):
        return shell(repo, command, "codex").get("permissionDecision")

    hook(repo, "prompt", "codex")
    assert [decision(), decision()] == ["deny", "deny"]
    hook(repo, "stop", "codex")
    hook(repo, "prompt", "codex", prompt="engram: before you finish: yes")
    assert decision() == "deny"
    for _ in range(2):
        hook(repo, "prompt", "codex", prompt="Yes.")
    assert [decision(), decision(), decision("git clean -fd")] == [None, None, "deny"]
    hook(repo, "stop", "codex")
    hook(repo, "prompt", "codex", prompt="ok")
    assert [decision(), decision("git clean -fd")] == ["deny", None]


def test_the_briefing_comes_at_start_and_again_after_compaction(repo):
    repo.memory(A, "Keep it small")
    assert "Keep it small" in context(hook(repo, "start"))
    assert "Keep it small" in context(hook(repo, "start", name="SessionStart.compact"))
    assert hook(repo, "start", "cursor", "preCompact") == {}
    prompts = [hook(repo, "prompt", "cursor", "beforeSubmitPrompt") for _ in range(2)]
    assert "Keep it small" in prompts[0]["additional_context"] and prompts[1] == {}


def test_a_prompt_recalls_at_most_three_strong_matches_once(repo):
    repo.memory(B, "Office plants", "Water the ferns. The cache of fertiliser is upstairs.")
    assert hook(repo, "prompt") == {}
    for n in range(4):
        repo.memory(A + n, "Postgres for the cache", kind="rejection")
    for n in range(100):
        repo.memory(A + 100 + n, f"Filler {n}")
    assert context(hook(repo, "prompt")).count("Postgres for the cache") == 3
    assert hook(repo, "prompt") == {}


def test_a_prompt_says_once_that_the_branch_has_changed(repo):
    hook(repo, "start")
    repo.git("switch", "-qc", "other")
    assert "was for main, and this is now other" in context(hook(repo, "prompt"))
    assert hook(repo, "prompt") == {}


@pytest.fixture
def worked(repo):
    """A session that has made a branch, a commit and a draft."""
    hook(repo, "start")
    hook(repo, "prompt", prompt="No, we use pnpm here")
    repo.git("switch", "-qc", "work")
    repo.write("code.py", "")
    repo.commit()
    return repo


def test_stop_asks_once_and_never_loops(worked):
    assert hook(worked, "stop", name="Stop.repeat") == {}
    replies = [hook(worked, "stop") for _ in range(5)]
    assert shape(replies[0]) == {"decision": "block", "reason": "..."}
    assert replies[1:] == [{}] * 4
    assert worked.is_clean()


@pytest.mark.parametrize("why", ["recorded", "turned off", "another session"])
def test_stop_is_silent(worked, why):
    if why == "recorded":
        worked.project.handoff("Go on", private=True)
    elif why == "turned off":
        worked.write(".agents/engram.yml", "capture_prompt: false\n")
    session = {"session_id": "fresh"} if why == "another session" else {}
    assert hook(worked, "stop", **session) == {}


def test_the_next_briefing_says_where_the_session_stopped(worked):
    worked.write("draft.py", "")
    hook(worked, "stop")
    assert "1 new commit and 1 uncommitted file (draft.py)" in str(worked.project.resume())
    worked.project.handoff("Finish the draft")
    assert "last session" not in str(worked.project.resume())


@pytest.mark.parametrize("event", ["start", "prompt", "pre-tool", "stop", "--nope"])
def test_whatever_goes_wrong_the_answer_is_json_and_exit_0(repo, tmp_path, event):
    odd = {"tool_name": "Edit", "tool_input": {"edits": 7}, "cwd": 1, "prompt": [1]}
    for stdin in ("", "{bad", "[]", json.dumps(odd), "x" * (10 * 2**20 + 1)):
        assert isinstance(json.loads(repo.engram("agent-hook", event, stdin=stdin).stdout), dict)
    assert "JSON" in failures(repo.project.repository)[-1]
    outside = Repo(tmp_path).engram("agent-hook", event, "--odd", stdin="{}").stdout
    assert ("inactive" in outside) if event == "start" else (outside == "{}\n")


def test_a_locked_cache_does_not_silence_the_hook(repo):
    repo.memory(A, "Psycopg", kind="rejection")
    repo.project.sync()
    with closing(sqlite3.connect(repo.root / ".git/engram.db", isolation_level=None)) as holder:
        holder.execute("begin exclusive")
        assert shell(repo, "pip install psycopg")["permissionDecision"] == "deny"


def test_raw_utf8_survives_a_legacy_code_page(repo):
    repo.memory(A, "Đ → 缓存", triggers=["command:echo Đ*"])
    sent = payload("claude-code", "PreToolUse.shell", repo, tool_input={"command": "echo Đ → 缓存"})
    stdin, env = json.dumps(sent, ensure_ascii=False), {"PYTHONIOENCODING": "cp1252"}
    reply = json.loads(repo.engram("agent-hook", "pre-tool", stdin=stdin, env=env).stdout)
    assert "Đ → 缓存" in reply["hookSpecificOutput"]["permissionDecisionReason"]
    assert "Đ → 缓存" in repo.engram("guard", "--command=echo Đ", env=env).stdout


@pytest.mark.parametrize("event", ["start", "prompt", "pre-tool", "stop"])
def test_the_hook_path_imports_nothing_heavy(repo, event):
    repo.memory(A, "Psycopg", kind="rejection")
    repo.write(".agents/engram.yml", "stale_days: 5\n")
    repo.engram("list")
    sent = json.dumps(payload("claude-code", "PreToolUse.shell", repo))
    argv = (sys.executable, "-X", "importtime", "-m", "engram_py", "agent-hook", event)
    imported = {
        line.rpartition("|")[2].strip() for line in repo.run(*argv, stdin=sent).stderr.splitlines()
    }
    heavy = {
        "click",
        "mcp",
        "yaml",
        "frontmatter",
        "pygit2",
        "sqlite_utils",
        "numpy",
        "dataclasses",
    }
    assert "sqlite3" in imported and not imported & heavy
    assert failures(repo.project.repository) == []


@pytest.mark.parametrize("place", ["trees/job", "../job"])
def test_an_edit_in_another_worktree_meets_its_rules(repo, place):
    repo.memory(A, "The API is closed", status="frozen", triggers=["edit:api/**"])
    repo.commit()
    repo.git("worktree", "add", "-q", place)
    written = {"file_path": str(repo.root / place / "api/new.py"), "content": "x = 1"}
    reply = hook(repo, "pre-tool", tool_name="Write", tool_input=written)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_commits_that_were_pulled_are_not_the_sessions(repo, tmp_path):
    hook(repo, "start")
    repo.git("clone", "-q", ".", str(tmp_path / "theirs"))
    theirs = Repo(tmp_path / "theirs")
    theirs.write("code.py", "")
    theirs.commit()
    repo.git("pull", "-q", str(theirs.root))
    assert hook(repo, "stop") == {}
