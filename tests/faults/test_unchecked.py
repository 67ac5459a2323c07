"""What engram could not judge, it says."""

import json
import os
import shutil

import pytest

from engram_py.git.failure_log import failures

LARGE = "x" * 11_000_000


def hook(repo, event, tool, given, **more):
    payload = {"cwd": str(repo.root), "tool_name": tool, "tool_input": given, **more}
    return repo.engram("agent-hook", event, stdin=json.dumps(payload)).stdout


@pytest.fixture
def failing_git(tmp_path, monkeypatch):
    def install(subcommand):
        script = f'case " $* " in *" {subcommand} "*) echo "fatal: I/O error" >&2; exit 128;; esac'
        (tmp_path / "git").write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n')
        (tmp_path / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


def test_a_write_over_the_limit_needs_a_person_only_where_a_frozen_rule_may_apply(repo):
    repo.memory(20260101000000, "No eval", status="frozen", paths=["src/"], triggers=["text:eval("])
    inside = hook(repo, "pre-tool", "Write", {"file_path": "src/a.py", "content": LARGE})
    outside = hook(repo, "pre-tool", "Write", {"file_path": "data.csv", "content": LARGE})
    assert "ASK_HUMAN" in inside and "unchecked" in inside
    assert "ASK_HUMAN" not in outside and "unchecked" in outside


def test_a_payload_too_large_to_read_needs_a_person_if_anything_is_frozen(repo):
    given = {"content": 'a = "\\é"\n' * 3_000_000, "file_path": "a.py"}
    assert "ASK_HUMAN" not in hook(repo, "pre-tool", "Write", given)
    repo.memory(20260101000000, "No eval", status="frozen", triggers=["text:eval("])
    assert "ASK_HUMAN" in hook(repo, "pre-tool", "Write", given)


@pytest.mark.parametrize("times", [1, 4])
def test_the_end_of_a_long_failure_is_read(repo, times):
    repo.memory(20260101000000, "The registry resets", triggers=["output:ECONNRESET"])
    error = f"Exit code 1\n{LARGE * times}\nECONNRESET"
    assert "registry" in hook(repo, "post-tool", "Bash", {"command": "npm i"}, error=error)


def test_a_failed_look_for_unsaved_work_pauses(repo, failing_git):
    repo.write("a.py", "")
    repo.commit()
    failing_git("status")
    judgement = repo.project.guard(command="git restore a.py")
    assert judgement.verdict.name == "PAUSE" and "unchecked" in judgement.recommended_action


def test_doctor_shows_a_git_call_that_failed_and_not_one_that_said_no(repo, failing_git):
    repo.memory(20260101000000, "Handoff", kind="handoff", next="Go on", commit="abcdef123456")
    repo.engram("resume")
    assert failures(repo.project.repository) == []
    failing_git("status")
    repo.engram("resume")
    assert "I/O error" in repo.engram("doctor").stdout


def test_a_store_that_cannot_be_read_stops_an_action_and_the_git_hook_logs_it(repo, failing_git):
    repo.memory(20260101000000, "No deploys", status="frozen", triggers=["command:make deploy"])
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    failing_git("ls-files")
    reply = hook(repo, "pre-tool", "Bash", {"command": "make deploy"})
    assert "ASK_HUMAN" in reply and "unchecked" in reply
    repo.engram("git-hook", "post-merge")
    assert any("git-hook post-merge" in line for line in failures(repo.project.repository))
