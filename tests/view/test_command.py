import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from engram_py.cli import view as view_command
from tests.support.repo import MEMORIES, Repo


def page_of(repo):
    return Path(repo.json("view")["file_path"]).read_text(encoding="utf-8")


def test_the_page_goes_under_the_git_directory(repo):
    repo.new("Use Postgres", "--commit")
    path = Path(repo.engram("view").stdout.strip())
    assert path == repo.root.resolve() / ".git/engram/view.html"
    assert "Use Postgres" in path.read_text(encoding="utf-8")
    assert repo.is_clean()


def test_out_is_relative_to_where_the_user_is_and_replaces_our_own_page(repo):
    repo.write("docs/keep", "")
    repo.engram("view", "--out", "page.html", cwd="docs")
    repo.engram("freeze", repo.new("Use Postgres"))
    told = repo.json("view", "--out", "docs/page.html")
    assert told == {"file_path": str(repo.root.resolve() / "docs/page.html"), "memories": 1}
    assert "Use Postgres" in Path(told["file_path"]).read_text(encoding="utf-8")


@pytest.mark.parametrize("out", ["docs/index.html", "docs", f"{MEMORIES}/page.html"])
def test_out_replaces_nothing_else(repo, out):
    repo.write("docs/index.html", "<!doctype html><p>Mine")
    repo.commit()
    assert "another file" in repo.engram("view", "--out", out, code=1).stderr
    assert repo.is_clean()


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_out_does_not_follow_a_symlink(repo):
    (repo.root / "page.html").symlink_to("elsewhere.html")
    repo.engram("view", "--out", "page.html", code=1)
    assert not (repo.root / "elsewhere.html").exists()


def test_an_unwritable_place_is_one_line(repo):
    repo.write("file", "")
    assert "cannot write" in repo.engram("view", "--out", "file/page.html", code=2).stderr


def test_an_unknown_base_is_an_error(repo):
    assert "nowhere" in repo.engram("view", "--base", "nowhere", code=1).stderr


def test_a_folder_without_git_has_a_page_too(tmp_path):
    plain = Repo(tmp_path / "plain")
    plain.root.mkdir()
    plain.engram("init", "--no-git")
    plain.new("Use Postgres")
    assert "Use Postgres" in page_of(plain)


def test_private_memories_leave_no_trace(repo):
    shared = repo.new("Use Postgres")
    repo.engram("freeze", shared)
    private = repo.new("Moonlighting on Oracle", "--private", "--supersedes", shared)
    page = page_of(repo)
    assert "Use Postgres" in page
    assert "moonlighting" not in page.lower()
    assert str(private) not in page


def test_personal_memories_and_drafts_leave_no_trace(repo):
    repo.new("Use Postgres")
    repo.new("Moonlight on Fridays", "--personal", "--pin")
    repo.commit()
    repo.write("ship.py", "import zeppelin\n")
    repo.commit("Ship with zeppelin")
    repo.git("revert", "--no-commit", "HEAD")
    reverted = f"This reverts commit {repo.git('rev-parse', 'HEAD').strip()}."
    repo.commit(f'Revert "Ship with zeppelin"\n\n{reverted}\n\nIt leaked memory under load.')
    assert repo.json("learn")["drafts"]
    page = page_of(repo).lower()
    assert "postgres" in page
    assert "moonlight" not in page
    assert "zeppelin" not in page


@pytest.mark.parametrize(
    ("terminal", "words", "times"), [(True, [], 1), (False, [], 0), (True, ["--json"], 0)]
)
def test_the_browser_opens_only_on_a_terminal(repo, monkeypatch, terminal, words, times):
    opened = []
    monkeypatch.chdir(repo.root)
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr(view_command, "on_terminal", lambda: terminal)
    assert CliRunner().invoke(view_command.view, words).exit_code == 0
    assert opened == [(repo.root.resolve() / ".git/engram/view.html").as_uri()] * times
