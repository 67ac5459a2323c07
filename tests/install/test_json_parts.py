"""The hook commands in hosts' settings: older ones, and what they print without engram."""

import json
import os
import sys
from pathlib import Path

import pytest

from engram_py.install import host_checks
from engram_py.install.hosts import named_hosts

RELEASED = Path(__file__).parent / "released_settings"
NAMES = sorted(path.stem for path in RELEASED.iterdir())


def hooks_file(repo, name):
    return repo.root / named_hosts([name])[0].settings.hooks_file


def as_released(repo, name):
    file = hooks_file(repo, name)
    repo.write(file.relative_to(repo.root), (RELEASED / f"{name}.json").read_text())
    return file


def commands(file):
    for event, entries in json.loads(file.read_text())["hooks"].items():
        for entry in entries:
            yield from ((event, handler["command"]) for handler in entry.get("hooks", [entry]))


@pytest.mark.parametrize("name", NAMES)
def test_released_settings_are_called_old_and_upgraded_to_what_setup_writes_now(repo, name):
    repo.project.setup([name])
    fresh = json.loads(hooks_file(repo, name).read_text())
    file = as_released(repo, name)
    assert "old hooks" in next(host_checks.check_hosts(repo.project.repository)).message
    assert repo.project.setup().next_steps
    assert json.loads(file.read_text()) == fresh
    assert next(host_checks.check_hosts(repo.project.repository)).status == "ok"


@pytest.mark.parametrize("name", NAMES)
def test_released_settings_are_removed(repo, name):
    file = as_released(repo, name)
    repo.project.setup(remove=True)
    assert not file.exists()


def test_an_upgrade_keeps_an_adjusted_timeout(repo):
    file = as_released(repo, "claude")
    file.write_text(file.read_text().replace('"timeout": 15', '"timeout": 99', 1))
    repo.project.setup(["claude"])
    ((handler,),) = (
        entry["hooks"] for entry in json.loads(file.read_text())["hooks"]["SessionStart"]
    )
    assert handler["timeout"] == 99 and "inactive" in handler["command"]


@pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell")
@pytest.mark.parametrize("impostor", ["", "echo 'Usage: engram {save|mcp}'; exit 1", "echo Usage"])
def test_without_our_engram_hooks_print_json_and_doctor_notices(
    repo, tmp_path, monkeypatch, impostor
):
    repo.project.setup(NAMES)
    if impostor:
        (tmp_path / "engram").write_text(f"#!/bin/sh\n{impostor}\n")
        (tmp_path / "engram").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    for name in NAMES:
        for event, command in commands(hooks_file(repo, name)):
            reply = json.loads(repo.run("sh", "-c", command, stdin="{}").stdout)
            assert "inactive" in str(reply) if event.lower() == "sessionstart" else reply == {}
    (seen,) = host_checks.check_path(repo.project.repository)
    assert seen.status == "warning"


def test_with_our_engram_the_reply_passes_and_doctor_is_content(repo, monkeypatch):
    repo.memory(20260101000000, "Keep it small")
    repo.project.setup(["claude"])
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    start = dict(commands(hooks_file(repo, "claude")))["SessionStart"]
    assert "Keep it small" in str(json.loads(repo.run("sh", "-c", start, stdin="{}").stdout))
    assert [seen.status for seen in host_checks.check_path(repo.project.repository)] == ["ok"]


def test_generic_writes_the_signpost_and_skill_and_always_prints_the_entry(repo):
    for _ in range(2):
        entry = json.loads(repo.engram("setup", "generic").stdout.splitlines()[-1])
        assert entry == {"mcpServers": {"engram": {"command": "engram", "args": ["mcp"]}}}
    assert "engram resume" in (repo.root / "AGENTS.md").read_text()
    assert (repo.root / ".agents/skills/engram/SKILL.md").exists()
    repo.project.setup(["generic"], remove=True)
    assert repo.is_clean()
