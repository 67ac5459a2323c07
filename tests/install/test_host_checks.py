import shutil
import sys

import pytest

from engram_py.git.failure_log import log_failure
from engram_py.install import host_checks
from engram_py.model.errors import EngramError, EnvironmentProblem


def test_each_hosts_wiring_is_reported(repo, repository):
    repo.project.setup(["claude", "cursor", "gemini"])
    (repo.root / ".cursor/mcp.json").unlink()
    repo.write(".mcp.json", "{")
    claude, cursor, gemini, others = host_checks.check_hosts(repository)
    assert (claude.status, cursor.status, gemini.status) == ("error", "warning", "ok")
    assert ".mcp.json" in claude.message
    assert "MCP server in .cursor/mcp.json" in cursor.message
    assert "not wired: codex, copilot" in others.message


def test_engram_must_be_on_path_once_a_host_is_wired(repo, repository, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert [seen.status for seen in host_checks.check_path(repository)] == ["ok"]
    repo.project.setup(["codex"])
    assert [seen.status for seen in host_checks.check_path(repository)] == ["warning"]


def test_our_own_server_is_started_and_nothing_from_the_project(repo, repository):
    assert list(host_checks.check_server(repository)) == []
    repo.write(".mcp.json", '{"mcpServers": {"engram": {"command": "false"}}}')
    repo.write("engram_py/__init__.py", "raise SystemExit('the branch ran')")
    repo.project.setup(["claude"])
    checks = repo.json("doctor")["checks"]
    (server,) = (check for check in checks if check["name"] == "mcp")
    assert server["message"].startswith("it starts and offers")


@pytest.mark.parametrize(
    ("program", "patience", "said"),
    [("import time; time.sleep(60)", 1, "within 1 seconds"), ("exit('no SDK')", 60, "no SDK")],
)
def test_a_server_that_hangs_or_dies_is_reported(repository, monkeypatch, program, patience, said):
    monkeypatch.setattr(host_checks, "PATIENCE_SECONDS", patience)
    monkeypatch.setattr(host_checks, "server_command", lambda _: [sys.executable, "-c", program])
    with pytest.raises(EnvironmentProblem, match=said):
        host_checks.count_tools(repository)


def test_only_recent_hook_failures_are_reported(repo, repository):
    repo.write(".git/engram/hook-failures.log", "2001-01-01T00:00:00Z start: long ago\n")
    log_failure(repository, "stop", EngramError("disk full", hint=""))
    (seen,) = host_checks.check_hook_failures(repository)
    assert seen.status == "warning"
    assert seen.message.endswith("stop: disk full")
