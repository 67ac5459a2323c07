"""The server among other processes, and on the raw pipe."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.repo import ENGRAM

OLD = 20240101000000


def test_the_command_loads_without_the_sdk(repo):
    script = "import sys, engram_py.cli.plumbing; print('mcp' in sys.modules)"
    assert repo.run(sys.executable, "-c", script).stdout.strip() == "False"


def test_two_servers_share_a_store_and_race_commands_for_a_new_cache(repo, connect):
    servers = [connect(repo.root), connect(repo.root, mode="legacy")]
    calls = [s.start("remember", title="Same note", body="Whole.") for s in servers * 20]
    ids = {call.result().structured_content["id"] for call in calls}
    assert len(ids) == len(repo.files()) == 40
    assert all(content.endswith(b"Whole.\n") for content in repo.files().values())

    for _ in range(20):
        (repo.root / ".git/engram.db").unlink()
        commands = [
            subprocess.Popen(
                [ENGRAM, *words], cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
            for words in (["resume"], ["search", "note"]) * 4
        ]
        calls = [server.start("memory_status") for server in servers * 10]
        assert {call.result().structured_content["active"] for call in calls} == {40}
        for command in commands:
            said, complained = command.communicate()
            assert (command.returncode, complained) == (0, b"") and b"Same note" in said


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_read_only_checkout_is_served_and_saving_names_a_remedy(repo, connect):
    repo.memory(OLD, "Celery lost jobs", kind="attempt", triggers=["package:celery"])
    repo.run("chmod", "-R", "a-w", ".git", ".agents")
    try:
        if os.access(repo.root / ".git", os.W_OK):
            pytest.skip("permissions do not bind this user")
        server = connect(repo.root)
        assert server.search("celery") == ["Celery lost jobs"]
        assert server.data("guard", command="pip install celery")["verdict"] == "PAUSE"
        assert "Celery lost jobs" in server.call("resume")[0]
        assert "unexpected" not in server.refusal("remember", title="New", body="")
    finally:
        repo.run("chmod", "-R", "u+w", ".git", ".agents")


@pytest.mark.skipif(os.name == "nt", reason="the mock git is a shell script")
def test_the_pipe_survives_a_legacy_code_page_a_greedy_git_and_a_broken_file(repo, tmp_path):
    title = "Đ → 缓存"
    repo.write(f".agents/memories/{OLD}_broken.md", "---\ntitle: [\n")
    git = tmp_path / "bin/git"
    git.parent.mkdir()
    git.write_text(f'#!/bin/sh\ncat >/dev/null\nexec "{shutil.which("git")}" "$@"\n')
    git.chmod(0o755)
    client = {"name": "raw", "version": "1"}
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client}
    calls = [
        ("remember", {"title": title, "body": title, "triggers": ["text:缓存"]}),
        ("search_memories", {"query": "缓存"}),
        ("guard", {"edit": title, "files": ["a.py"]}),
        ("resume", {}),
    ]
    messages = [
        {"id": 0, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        *(
            {"id": number, "method": "tools/call", "params": {"name": name, "arguments": given}}
            for number, (name, given) in enumerate(calls, 1)
        ),
    ]
    lines = [json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False) for message in messages]
    path = f"{git.parent}{os.pathsep}{os.environ['PATH']}"

    # The input ends at once, while the calls are still being worked on.
    done = repo.engram(
        "mcp", stdin="\n".join(lines) + "\n", env={"PYTHONIOENCODING": "cp1252", "PATH": path}
    )

    replies = {reply["id"]: reply for reply in map(json.loads, done.stdout.splitlines())}
    assert sorted(replies) == [0, 1, 2, 3, 4]
    for number in (2, 3, 4):
        text = replies[number]["result"]["content"][0]["text"]
        assert title in text and "_broken.md" in text
