import sys

import pytest

from engram_py.cli.main import cli
from tests.support.repo import Repo
from tests.support.terminal import on_terminal

A, B = 20260101120000, 20260102120000
HEAVY = {"frontmatter", "yaml", "sqlite_utils", "pygit2", "mcp", "markdown_it", "filelock"}


def test_the_crystal_engrams_command_lines_and_keys(repo):
    repo.engram("init")
    repo.memory(A, "Chose Postgres", "Body " * 50, author="dev-a", topics=["Storage"], slug="pg")
    path = repo.engram("new", "Chose SQLite", "--topics", "a,b", "--supersedes", A).stdout.strip()
    assert "**Decision:**\n\n**Why:**\n\n**Rejected:**\n" in (repo.root / path).read_text()
    [hit] = repo.json("search", "postgres", "--topic", "storage", "--limit", "1", "--all")
    assert (hit["id"], hit["topics"], hit["snippet"]) == (A, ["storage"], "Body " * 32 + "...")
    assert isinstance(hit["score"], float)
    [newest] = repo.json("recent", "--topic", "a", "--limit", "5")
    expected = {
        "id": A,
        "slug": "pg",
        "author": "dev-a",
        "supersedes": [],
        "superseded_by": newest["id"],
        "file_path": f".agents/memories/{A}_pg.md",
        "applied_at": "2026-01-01T12:00:00Z",
    }
    assert repo.json("show", A).items() >= expected.items()
    assert repo.json("show", newest["id"])["author"] is None
    assert repo.engram("version").stdout.startswith("engram 0.")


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


def test_a_terminal_gets_highlights_and_none_of_a_memorys_control_sequences(repo):
    repo.memory(A, "Note", "The pool \x1b]0;title\x07 overflowed.")
    _, screen = on_terminal(repo, "search", "pool")
    assert "\x1b[36m\x1b[1mpool\x1b[0m" in screen
    assert "\x1b]" not in screen + on_terminal(repo, "show", "Note")[1]
    assert "\x1b" not in repo.engram("search", "pool").stdout


def test_new_opens_the_editor_on_a_terminal(repo, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('Typed by hand.')")
    code, _ = on_terminal(
        repo, "new", "T", "--kind=trap", env={"EDITOR": f"{sys.executable} {editor}"}
    )
    body = repo.project.show("T").memory.body
    assert code == 0 and body.startswith("**Symptom:**") and body.endswith("Typed by hand.")


def test_shell_completion(repo):
    assert "_ENGRAM_COMPLETE" in repo.engram("completion", "zsh").stdout
    asked = {"_ENGRAM_COMPLETE": "bash_complete", "COMP_WORDS": "engram sea", "COMP_CWORD": "1"}
    assert repo.engram(env=asked).stdout == "plain,search\n"


def test_only_the_successor_warns_and_briefs_until_a_branch_lacks_it(repo):
    repo.memory(A, "Deploy from laptops", "Quick.")
    repo.commit()
    repo.git("switch", "-qc", "later")
    repo.memory(B, "Never deploy from laptops", "CI does it.", supersedes=[A])
    repo.commit()
    for branch, expected in (("later", B), ("main", A)):
        repo.git("switch", "-q", branch)
        assert [m["id"] for m in repo.json("guard", "deploy from laptops")["matches"]] == [expected]
        assert [i["id"] for s in repo.json("resume")["sections"] for i in s["items"]] == [expected]
    assert " ago)" in repo.engram("search", "deploy").stdout
