"""If memory is not in force, the next thing that anyone runs says so."""

import json
import os
import subprocess

import pytest

from engram_py.mcp.call import Home
from engram_py.mcp.reading import READING_TOOLS
from tests.support.repo import MEMORIES, Repo


@pytest.fixture(autouse=True)
def in_use(repo):
    repo.memory(20260101000000, "Redis lost jobs")
    repo.commit()
    assert codes(repo) == []  # so that each test also shows the kept answer being dropped


def codes(repo):
    return [lapse.code for lapse in repo.project.lapses()]


def ignored_store(repo):
    repo.write(".gitignore", ".agents/\n")
    return repo, "git ignores .agents/memories (.gitignore:1)"


def ignored_setup(repo):
    repo.write(".gitignore", ".mcp.json\n.claude/\n")
    repo.project.setup(["claude"])
    return repo, "git add -f"


def rulesync(repo):
    repo.write("rulesync.jsonc", '{\n// ours\n"targets": ["agentsmd"], "delete": true,\n}')
    return repo, "will delete the files"


def bare_container(repo):
    container = Repo(repo.root.parent / "container")
    repo.git("clone", "-q", "--bare", ".", container.root / ".bare")
    container.write(".git", "gitdir: ./.bare\n")
    container.git("worktree", "add", "-q", "main", "main")
    return container, "git worktree list"


def fast_clock(repo):
    repo.memory(29990101000000, "From a fast clock")
    return repo, "far ahead"


LAPSES = [ignored_store, ignored_setup, rulesync, bare_container, fast_clock]


@pytest.mark.parametrize("cause", LAPSES)
def test_every_front_end_says_so_once(repo, cause):
    place, words = cause(repo)
    for command in (["search", "redis"], ["guard", "tidy up"], ["resume"], ["validate"]):
        done = place.engram(*command)
        assert (done.stdout + done.stderr).count(words) == 1, command
    payload = json.dumps({"hook_event_name": "SessionStart", "source": "startup"})
    assert words in place.engram("agent-hook", "start", stdin=payload).stdout
    for name, given in (("resume", {}), ("search_memories", {"query": "redis"})):
        [tool] = [tool for tool in READING_TOOLS if tool.name == name]
        assert tool.run(Home(str(place.root)), given).text().count(words) == 1
    assert words in json.dumps(place.project.doctor().to_json())


@pytest.mark.parametrize("cause", LAPSES)
def test_git_is_not_run_while_nothing_changes(repo, cause, monkeypatch):
    place, _ = cause(repo)
    first = codes(place)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: pytest.fail("a process was started"))
    assert codes(place) == first != []


def test_the_command_that_writes_an_ignored_file_says_so(repo):
    repo.write(".gitignore", ".agents/memories/*.md\n.mcp.json\n")
    assert "not shared" in repo.engram("new", "Prices are whole cents").stderr
    assert "git ignores .mcp.json" in repo.engram("setup", "claude").stderr


@pytest.mark.parametrize("name", [".agents/.gitignore", ".git/info/exclude", "mine"])
def test_a_rule_is_noticed_wherever_it_comes_and_goes(repo, name):
    repo.git("config", "core.excludesFile", repo.root / "mine")
    assert codes(repo) == []
    repo.write(name, "memories/\n")
    assert codes(repo) == ["ignored-store"]
    repo.write(name, "memoriez/\n")
    assert codes(repo) == []


def test_an_exception_to_a_rule_counts(repo):
    repo.write(".gitignore", "*.md\n!.agents/memories/*.md\n")
    assert codes(repo) == []


def test_settings_that_were_added_by_force_are_shared(repo):
    ignored_setup(repo)
    assert codes(repo) == ["ignored-setup"]
    repo.git("add", "-f", ".mcp.json", ".claude")
    assert codes(repo) == []


def test_a_project_says_once_that_it_shares_nothing(repo):
    ignored_setup(repo)
    repo.write(".git/info/exclude", ".agents/\n")
    assert codes(repo) == ["ignored-store", "ignored-setup"]
    repo.write(".agents/engram.yml", "share_setup: false\n")
    assert codes(repo) == ["ignored-store"]
    repo.write(".agents/engram.yml", "share_memories: false\n")
    assert repo.engram("search", "redis").stderr == ""


@pytest.mark.parametrize(
    ("settings", "deletes"),
    [
        ({}, True),
        ({"targets": ["*"], "features": ["*"]}, True),
        ({"targets": {"amp": {"rules": True}}}, True),
        ({"targets": {"agentsmd": ["skills"]}}, False),
        ({"targets": ["cursor"]}, False),
        ({"features": ["mcp"]}, False),
        ({"outputRoots": ["packages/web"]}, False),
        ({"delete": False}, False),
        ({"targets": 3}, False),
    ],
)
def test_only_rulesync_settings_that_delete_the_store_are_reported(repo, settings, deletes):
    repo.write("rulesync.jsonc", '{"delete": true}')
    repo.write("rulesync.local.jsonc", json.dumps(settings))
    assert codes(repo) == (["rulesync"] if deletes else [])


def test_nothing_is_recorded_beside_a_bare_repository(repo):
    container, words = bare_container(repo)
    assert words in container.engram("new", "A note", code=2).stderr
    assert not (container.root / MEMORIES).exists()
    assert container.project.worktree("main").lapses() == []


def test_check_has_nothing_staged_to_judge_beside_a_bare_repository(repo):
    repo.memory(20260101120000, "No Celery", status="frozen", triggers=["package:celery"])
    repo.commit()
    container, words = bare_container(repo)
    assert words in container.engram("check", code=2).stderr


def test_a_bare_repository_itself_is_not_told_to_run_git_init(repo):
    repo.commit()
    bare = Repo(repo.root.parent / "bare.git")
    repo.git("clone", "-q", "--bare", ".", bare.root)
    assert "git worktree list" in bare.engram("guard", "tidy up", code=2).stderr


def test_a_fast_clock_is_noticed_after_the_newest_name_was_remembered(repo, monkeypatch):
    monkeypatch.setattr("engram_py.store.folder._SETTLE_NS", 0)
    repo.memory(20260101000000, "Use Redis")
    os.utime(repo.root / MEMORIES, (0, 0))
    assert codes(repo) == codes(repo) == []
    repo.memory(29990101000000, "Use Valkey")
    assert codes(repo) == codes(repo) == ["clock"]


def test_the_remedy_for_a_fast_clock_works(repo):
    fast_clock(repo)
    [lapse] = repo.project.lapses()
    repo.engram(*lapse.hint.split("`")[1].split()[1:])
    assert codes(repo) == []
