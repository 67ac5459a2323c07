"""The hook commands in hosts' settings: older ones, and what they print without engram."""

import json
import os
import shutil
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
    assert "out of date: hooks" in next(host_checks.check_hosts(repo.project.repository)).message
    assert repo.project.setup().next_steps
    assert json.loads(file.read_text()) == fresh
    assert next(host_checks.check_hosts(repo.project.repository)).status == "ok"


@pytest.mark.parametrize("name", NAMES)
def test_released_settings_are_removed(repo, name):
    file = as_released(repo, name)
    repo.project.setup(remove=True)
    assert not file.exists()


def test_any_entry_that_starts_as_ours_is_replaced_and_no_other(repo):
    def entry(command):
        return {"hooks": [{"type": "command", "command": command}]}

    own = entry("uvx engram agent-hook stop")
    hooks = {"Stop": [own], "Someday": [entry("engram agent-hook later --new-flag")]}
    file = repo.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    repo.project.setup(["claude"])
    now = json.loads(file.read_text())["hooks"]
    assert now["Stop"] == [own] and "Someday" not in now and "PreToolUse" in now


def test_an_import_inside_a_fence_is_no_import(repo):
    for fence in ("```", "~~~"):
        file = repo.write("CLAUDE.md", f"Others write:\n\n{fence}\n@AGENTS.md\n{fence}\n")
        repo.project.setup(["claude"])
        assert "engram resume" in file.read_text()


SHELLS = [["sh", "-c"], ["bash", "-c"], ["pwsh", "-NoProfile", "-Command"]]


@pytest.fixture(params=SHELLS, ids=lambda words: words[0])
def shell(request, monkeypatch):
    name, *options = request.param
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    monkeypatch.setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
    return [shutil.which(name), *options]


@pytest.mark.parametrize("impostor", ["", "echo 'Usage: engram {save|mcp}'; exit 1", "exit 2"])
def test_without_our_engram_hooks_print_json_and_doctor_notices(
    repo, tmp_path, monkeypatch, impostor, shell
):
    repo.project.setup(NAMES)
    if impostor:
        (tmp_path / "engram").write_text(f"#!/bin/sh\n{impostor}\n")
        (tmp_path / "engram").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    lines = {
        command: event for name in NAMES for event, command in commands(hooks_file(repo, name))
    }
    for command, event in lines.items():
        reply = json.loads(repo.run(*shell, command, stdin="{}").stdout)
        assert "inactive" in str(reply) if event.lower() == "sessionstart" else reply == {}
    (seen,) = host_checks.check_path(repo.project.repository)
    assert seen.status == "warning"


def test_with_our_engram_the_reply_passes_and_doctor_is_content(repo, monkeypatch, shell):
    repo.memory(20260101000000, "Keep it small")
    repo.project.setup(["claude"])
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    start = dict(commands(hooks_file(repo, "claude")))["SessionStart"]
    assert "Keep it small" in str(json.loads(repo.run(*shell, start, stdin="{}").stdout))
    assert [seen.status for seen in host_checks.check_path(repo.project.repository)] == ["ok"]


def test_generic_writes_the_signpost_and_skill_and_always_prints_the_entry(repo):
    for _ in range(2):
        entry = json.loads(repo.engram("setup", "generic").stdout.splitlines()[-1])
        assert entry == {"mcpServers": {"engram": {"command": "engram", "args": ["mcp"]}}}
    assert "engram resume" in (repo.root / "AGENTS.md").read_text()
    assert (repo.root / ".agents/skills/engram/SKILL.md").exists()
    repo.project.setup(["generic"], remove=True)
    assert repo.is_clean()
