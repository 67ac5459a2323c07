import json
from pathlib import Path

import frontmatter
import pytest

from engram_py.mcp.prompts import get_prompt
from engram_py.model.confidence import BANDS
from engram_py.version import __version__

ROOT = Path(__file__).parents[2]


def load(path):
    return json.loads(path.read_text("utf-8"))


def test_the_plugin_wires_what_setup_wires(repo):
    repo.project.setup(["claude"])
    plugin = load(ROOT / ".claude-plugin/plugin.json")
    assert plugin["version"] == __version__
    assert plugin["mcpServers"] == load(repo.root / ".mcp.json")["mcpServers"]
    assert load(ROOT / "hooks/hooks.json") == load(repo.root / ".claude/settings.json")
    skill = (ROOT / plugin["skills"] / "engram/SKILL.md").read_text("utf-8")
    assert (repo.root / ".claude/skills/engram/SKILL.md").read_text("utf-8").startswith(skill)


def test_the_marketplace_offers_this_repository_with_its_commands():
    (offer,) = load(ROOT / ".claude-plugin/marketplace.json")["plugins"]
    plugin = ROOT / offer["source"]
    assert load(plugin / ".claude-plugin/plugin.json")["name"] == offer["name"]
    for name in ("resume", "freeze", "why", "learn", "inbox", "audit"):
        command = frontmatter.load(plugin / f"commands/{name}.md")
        assert command["description"]
        assert "$ARGUMENTS" in command.content


@pytest.mark.parametrize("name", ["learn", "inbox", "audit"])
def test_a_command_asks_what_its_prompt_asks(name):
    [message] = get_prompt(None, name, {}, read_only=False)["messages"]
    assert message["content"]["text"] in frontmatter.load(ROOT / f"commands/{name}.md").content


def test_the_skill_is_valid_and_leaves_the_bands_to_guard():
    skill = frontmatter.load(ROOT / ".agents/skills/engram/SKILL.md")
    assert skill["name"] == "engram"
    assert 0 < len(skill["description"]) <= 1024
    assert "--confidence" in skill.content and not any(band in skill.content for band in BANDS)
