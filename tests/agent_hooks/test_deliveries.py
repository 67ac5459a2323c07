"""One tool call that comes to the hook twice. The hooks run here, by a clock that the test sets."""

import io
import json
import sys
from contextlib import redirect_stdout
from types import SimpleNamespace

import pytest

from engram_py.agent_hooks import pre_tool
from engram_py.agent_hooks.main import run
from tests.support.payloads import payload

A = 20260101120000
TOOL, SHELL = ("cursor", "preToolUse.shell"), ("cursor", "beforeShellExecution")
HOOK_SECONDS = 0.05


@pytest.fixture
def denies(repo, monkeypatch):
    def deliver(host, name, *, at):
        clock = SimpleNamespace(time=lambda: at + HOOK_SECONDS, process_time=lambda: HOOK_SECONDS)
        monkeypatch.setattr(pre_tool, "time", clock)
        sent = json.dumps(payload(host, name, repo)).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sent)))
        with redirect_stdout(io.StringIO()) as said:
            run(["pre-tool"])
        return '"deny"' in said.getvalue()

    return deliver


def paused_and_heeded(repo):
    [counts] = repo.json("stats")["memories"]
    return counts["paused"], counts["heeded"]


def test_a_call_announced_by_two_events_is_one_pause_and_its_retry_passes_both(repo, denies):
    repo.memory(A, "Psycopg", kind="rejection")
    assert [denies(*TOOL, at=100), denies(*SHELL, at=100.2)] == [True, True]
    assert paused_and_heeded(repo) == (1, 1)
    assert [denies(*TOOL, at=101), denies(*SHELL, at=101.2)] == [False, False]
    assert paused_and_heeded(repo) == (1, 0)


@pytest.mark.parametrize("host", ["claude-code", "copilot-cli", "vscode-local"])
def test_a_hook_that_began_before_the_refusal_is_no_retry(repo, denies, host):
    repo.memory(A, "Psycopg", kind="rejection")
    assert [denies(host, "PreToolUse.shell", at=at) for at in (100, 100.01)] == [True, True]
    assert paused_and_heeded(repo) == (1, 1)
    assert not denies(host, "PreToolUse.shell", at=100.2)


def test_a_second_delivery_does_not_count_against_a_freeze(repo, denies):
    repo.memory(A, "Psycopg", status="frozen", triggers=["package:psycopg"])
    assert [denies(*TOOL, at=100), denies(*SHELL, at=100.2)] == [True, True]
    assert paused_and_heeded(repo) == (1, 1)
