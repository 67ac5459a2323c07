import json
import os
import shutil
import tomllib

import pytest

from engram_py.install import json_text
from engram_py.model.errors import EngramError

ALL = ["claude", "codex", "cursor", "gemini", "opencode", "copilot"]
BEGIN = b"<!-- engram:begin -->"
SKILL = ".agents/skills/engram/SKILL.md"
THEIR_HOOK = {"hooks": [{"type": "command", "command": "other start"}]}
THEIRS = {
    ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [THEIR_HOOK]}}, indent=4),
    ".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}',
    ".gemini/settings.json": '{\r\n\t// dark\r\n\t"theme": "é" // why\r\n}\r\n',
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "other" # why',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "other"}]}}\n',
    "AGENTS.md": b"# Rules\r\n\r\ncaf\xe9",
    "CLAUDE.md": "Be brief.\n",
}


def tree(repo):
    return {
        path.relative_to(repo.root).as_posix(): (
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        )
        for path in repo.root.rglob("*")
        if ".git" not in path.parts
    }


def settings(repo, name):
    return json_text.parse((repo.root / name).read_text("utf-8")).value


def write_theirs(repo):
    for name, content in THEIRS.items():
        repo.write(name, content)


@pytest.mark.parametrize("hosts", [*([host] for host in ALL), ALL])
@pytest.mark.parametrize("lived_in", [False, True])
def test_twice_equals_once_and_removal_restores_every_byte(repo, hosts, lived_in):
    if lived_in:
        write_theirs(repo)
    repo.memory(20260101000000, "Kept")
    before = tree(repo)
    assert repo.project.setup(hosts).changes
    assert not repo.project.setup(hosts).changes
    assert str(repo.root).encode() not in b"".join(filter(None, tree(repo).values()))
    # As in a teammate's clone, which has no note of what was there before.
    shutil.rmtree(repo.root / ".git/engram", ignore_errors=True)
    repo.project.setup(remove=True)
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", '{ "hooks": { "Stop": [ ] } }'),
        (".mcp.json", "{}\n"),
        (".mcp.json", '{"mcpServers": {"engram": {"command": "engram", "args": ["mcp"]}}}'),
        (".cursor/hooks.json", '{"hooks": {}}'),
        (".gemini/settings.json", ""),
        (".codex/config.toml", 'mcp_servers = { other = { command = "other" } }\n'),
        ("AGENTS.md", ""),
    ],
)
def test_empty_and_unusual_files_are_restored_too(repo, name, content):
    repo.write(name, content)
    before = tree(repo)
    repo.project.setup(ALL)
    assert "engram" in (repo.root / name).read_text()
    for host in ALL:
        repo.project.setup([host], remove=True)
    assert tree(repo) == before


def test_other_tools_entries_stay_beside_ours(repo):
    write_theirs(repo)
    repo.project.setup(ALL)
    theirs, ours = settings(repo, ".claude/settings.json")["hooks"]["SessionStart"]
    assert theirs == THEIR_HOOK
    assert ours["hooks"][0]["command"].startswith("engram agent-hook start")
    assert list(settings(repo, ".mcp.json")["mcpServers"]) == ["other", "engram"]
    codex = tomllib.loads((repo.root / ".codex/config.toml").read_text())
    assert list(codex["mcp_servers"]) == ["other", "engram"]
    gemini = tree(repo)[".gemini/settings.json"]
    assert b'"\xc3\xa9", // why\r\n\t"mcpServers"' in gemini
    assert b"\n" not in gemini.replace(b"\r\n", b"")


def test_what_was_added_after_setup_survives_removal(repo):
    repo.project.setup(["claude", "codex"])
    edited = settings(repo, ".claude/settings.json")
    edited["hooks"]["Stop"][0]["hooks"] += THEIR_HOOK["hooks"]
    repo.write(".claude/settings.json", json.dumps(edited))
    later = {"AGENTS.md": b"Later.\n", ".codex/config.toml": b"\n# why\n[tui]\nx = 1\n"}
    for name, addition in later.items():
        repo.write(name, tree(repo)[name] + addition)
    assert not repo.project.setup(["claude", "codex"]).changes
    repo.project.setup(remove=True)
    assert settings(repo, ".claude/settings.json") == {"hooks": {"Stop": [THEIR_HOOK]}}
    assert {name: tree(repo)[name] for name in later} == later


def test_removing_one_host_keeps_what_another_uses(repo):
    repo.project.setup(["copilot"])
    copilot_alone = tree(repo)
    repo.project.setup(ALL)
    repo.project.setup(ALL[:-1], remove=True)
    assert tree(repo) == copilot_alone


def test_a_users_own_server_and_skill_are_left_alone(repo):
    repo.write(".mcp.json", '{"mcpServers": {"engram": {"command": "uvx"}}}')
    repo.write(SKILL, "My engram skill")
    before = tree(repo)
    assert sum("your own" in line for line in repo.project.setup(["copilot"]).warnings) == 2
    assert before.items() <= tree(repo).items()
    repo.project.setup(remove=True)
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".gemini/settings.json", '{"theme": '),
        (".claude/settings.json", '{"hooks": {"Stop": "other"}}'),
        (".mcp.json", '{"mcpServers": []}'),
        (".codex/config.toml", "[unclosed"),
        ("CLAUDE.md", BEGIN + b"\nMine.\n"),
        ("GEMINI.md", "Rules".encode("utf-16")),
    ],
)
def test_one_unparseable_file_changes_nothing(repo, name, content):
    repo.write(name, content)
    before = tree(repo)
    assert f"error: {name}: " in repo.engram("setup", *ALL, code=1).stderr
    assert tree(repo) == before


def test_a_dry_run_shows_the_true_change(repo):
    repo.write(".mcp.json", THEIRS[".mcp.json"])
    before = tree(repo)
    diff = repo.engram("setup", "--dry-run", *ALL).stdout
    assert tree(repo) == before
    repo.git("apply", stdin=diff)
    assert repo.json("setup", *ALL)["changes"] == []


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(("link", "real"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_linked_instruction_file_stays_a_link_with_one_block(repo, link, real, as_text):
    repo.write(real, "Rules\n")
    (repo.root / link).symlink_to(real)
    repo.commit()
    if as_text:
        repo.git("config", "core.symlinks", "false")
        (repo.root / link).unlink()
        repo.git("restore", link)
    repo.project.setup(["claude", "codex"])
    assert repo.git("diff", "--name-only") == real
    assert repo.git("diff", "--cached") == ""
    repo.project.setup(["claude"], remove=True)
    assert tree(repo)[real].count(BEGIN) == 1
    repo.project.setup(["codex"], remove=True)
    assert repo.is_clean()


@pytest.mark.parametrize(
    ("link", "target"),
    [("CLAUDE.md", "../outside/a.md"), (".claude", "../outside"), ("CLAUDE.md", ".git/config")],
)
def test_a_link_out_of_the_project_is_refused(repo, tmp_path, link, target):
    (tmp_path / "outside").mkdir()
    (repo.root / link).symlink_to(target)
    with pytest.raises(EngramError, match="outside the project's files"):
        repo.project.setup(["claude"])
    assert tree(repo) == {link: target}
    assert not os.listdir(tmp_path / "outside")


def test_a_new_claude_file_does_not_hide_agents_md(repo):
    repo.write("AGENTS.md", "Rules\n")
    repo.project.setup(["claude"])
    assert b"\n@AGENTS.md\n" in tree(repo)["CLAUDE.md"]
    assert b"engram resume" in tree(repo)["AGENTS.md"]


def test_hosts_are_detected_in_the_project_and_else_on_the_machine(repo, sealed, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(EngramError, match="no agent host"):
        repo.project.setup()
    (sealed / ".codex").mkdir()
    assert repo.project.setup(dry_run=True).hosts == ("codex",)
    repo.write("GEMINI.md", "Rules\n")
    assert repo.project.setup().hosts == ("gemini",)


def test_an_unknown_host_lists_the_known_ones(repo):
    assert "claude, codex" in repo.engram("setup", "clod", code=1).stderr
