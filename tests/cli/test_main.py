import sys

import pytest

from engram_py.cli.main import cli
from tests.support.repo import Repo

A, B = 20260101120000, 20260102120000
HEAVY = {"frontmatter", "yaml", "sqlite_utils", "pygit2", "mcp", "markdown_it", "filelock"}


@pytest.mark.parametrize("command", cli.list_commands(None))
def test_every_command_has_help(repo, command):
    assert f"Usage: engram {command}" in repo.engram(command, "--help").stdout


@pytest.mark.parametrize(
    "words",
    [["serach", "x"], ["search"], ["list", "--limit=x"], ["--nope"], ["-C", "absent", "list"]],
)
def test_a_usage_error_is_one_line_and_a_hint_with_exit_1(repo, words):
    failed = repo.engram(*words, code=1)
    assert [line.partition(":")[0] for line in failed.stderr.splitlines()] == ["error", "hint"]
    assert failed.stdout == ""


def test_no_repository_is_exit_2_and_dash_c_finds_one(repo, tmp_path):
    outside = Repo(tmp_path)
    assert "git init" in outside.engram("list", code=2).stderr
    repo.memory(A, "Found")
    assert "Found" in outside.engram("-C", "repo/.agents", "list").stdout


@pytest.mark.parametrize("words", [["search", "pool"], ["guard", "grow the pool"], ["resume"]])
def test_a_query_on_a_fresh_cache_imports_no_heavy_library(repo, words):
    repo.memory(A, "Small pool")
    repo.write(".agents/engram.yml", "stale_days: 5\n")
    repo.engram("list")
    profile = repo.run(sys.executable, "-X", "importtime", "-m", "engram_py", *words).stderr
    imported = {line.rpartition("|")[2].strip() for line in profile.splitlines()}
    assert "sqlite3" in imported
    assert imported & HEAVY == set()
