"""The first minute: `init`, `learn` and `inbox accept --all`."""

import pytest

from tests.support.repo import Repo

CENTS = "Never store money in a floating point column"
STYLES = "Never put inline styles in a component"


@pytest.fixture
def seasoned(repo):
    repo.write("AGENTS.md", f"# Rules\n\n- {CENTS}.\n")
    repo.write("web/AGENTS.md", f"- {STYLES}.\n")
    repo.write("db.py", "pool = None\n")
    repo.commit()
    repo.write("db.py", "pool = PersistentPool(max_age=600)\n")
    repo.commit("Keep database connections open")
    repo.git("revert", "--no-edit", "HEAD")
    message = repo.git("log", "-1", "--format=%B")
    repo.git("commit", "--amend", "-m", f"{message}\n\nIt exhausted Postgres during deploys.")
    return repo


def kinds(learned):
    return sorted(draft["kind"] for draft in learned["drafts"])


def test_the_first_minute(seasoned):
    said = seasoned.engram("init", "--no-hooks").stdout
    assert "Found 2 rules in 2 files, and up to 1 revert." in said and "`engram learn`" in said
    assert seasoned.json("inbox") == []

    said = seasoned.engram("learn").stdout
    assert "From rules: 2 drafts.\nFrom reverts: 1 draft.\n" in said and "`engram inbox`" in said
    assert seasoned.json("list") == []
    assert "Nothing new" in seasoned.engram("learn").stdout

    seasoned.engram("inbox", "accept", "--all")
    assert len(seasoned.json("list")) == 3 and seasoned.search("floating point") == [CENTS]
    assert seasoned.json("learn") == {"drafts": [], "skipped": []}


def test_paths_and_flags_choose_the_sources(seasoned):
    assert kinds(seasoned.json("learn", "--sessions")) == []
    [nearby] = seasoned.json("learn", "AGENTS.md", cwd="web")["drafts"]
    assert nearby["title"] == STYLES
    assert kinds(seasoned.json("learn", "--reverts")) == ["attempt"]
    assert [draft["title"] for draft in seasoned.json("learn", ".")["drafts"]] == [CENTS]


@pytest.mark.parametrize(("path", "problem"), [("no.md", "does not exist"), ("..", "is outside")])
def test_a_wrong_path_is_an_error_and_nothing_is_drafted(seasoned, path, problem):
    assert f"{path} {problem}" in seasoned.engram("learn", "AGENTS.md", path, code=1).stderr
    assert seasoned.project.inbox() == []


def test_a_repository_without_commits_has_nothing_to_learn(repo):
    assert repo.json("learn", "--reverts") == {"drafts": [], "skipped": []}


def test_a_folder_without_git_learns_from_its_rules(tmp_path):
    folder = Repo(tmp_path / "plain")
    folder.write("AGENTS.md", f"- {CENTS}.\n")
    assert folder.json("init", "--no-git")["learnable"]["rules"] == 1
    folder.engram("learn")
    folder.engram("inbox", "accept", "--all")
    assert folder.titles("list") == [CENTS]
