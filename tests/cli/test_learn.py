"""The first minute: `init`, `learn` and `inbox accept --all`."""

import json

import pytest

from tests.support.repo import Repo

CENTS = "Never store money in a floating point column"
STYLES = "Never put inline styles in a component"
ANSWER = json.dumps([{"source": "AGENTS.md", "quote": CENTS, "title": CENTS}])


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
    assert "Found up to 1 revert" in said and "Found 2 rules files" in said
    assert seasoned.json("inbox") == []

    said = seasoned.engram("learn").stdout
    assert "From reverts: 1 draft.\n2 rules files wait" in said and "`engram inbox`" in said
    assert "`engram learn --brief`" in said and seasoned.json("list") == []
    assert "Nothing new" in seasoned.engram("learn").stdout

    assert CENTS in seasoned.engram("learn", "--brief").stdout
    assert "From rules: 1 draft." in seasoned.engram("learn", "--answer", "-", stdin=ANSWER).stdout
    seasoned.engram("inbox", "accept", "--all")
    assert len(seasoned.json("list")) == 2 and seasoned.search("floating point") == [CENTS]
    assert seasoned.json("learn") == {"drafts": [], "skipped": [], "warnings": [], "rules_files": 1}


def test_paths_and_flags_choose_the_sources(seasoned):
    assert kinds(seasoned.json("learn", "--sessions")) == []
    assert "`engram learn --brief AGENTS.md`" in seasoned.engram("learn", "AGENTS.md").stdout
    nearby = seasoned.json("learn", "--brief", "AGENTS.md", cwd="web")["brief"]
    assert STYLES in nearby and CENTS not in nearby
    reverted = seasoned.json("learn", "--brief", "--reverts")["brief"]
    assert "exhausted Postgres" in reverted and "+pool = Persistent" in reverted
    assert CENTS not in reverted
    assert kinds(seasoned.json("learn", "--reverts")) == ["attempt"]


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["--brief", "AGENTS.md", "no.md"], "no.md does not exist"),
        (["--brief", "--part", "2"], "has 1 part"),
        (["--brief", "--answer", "-"], "only one of"),
        (["--answer", "-", "AGENTS.md"], "takes no sources"),
    ],
)
def test_a_wrong_argument_is_an_error_and_nothing_is_drafted(seasoned, words, problem):
    assert problem in seasoned.engram("learn", *words, stdin=ANSWER, code=1).stderr
    assert seasoned.project.inbox() == []


def test_an_empty_repository_has_nothing_to_learn(repo):
    learned = repo.json("learn", "--reverts")
    assert learned["drafts"] == learned["skipped"] == []
    assert "nothing to read" in repo.engram("learn", "--brief").stderr


def test_a_folder_without_git_learns_from_its_rules(tmp_path):
    folder = Repo(tmp_path / "plain")
    folder.write("AGENTS.md", f"- {CENTS}.\n")
    assert folder.json("init", "--no-git")["learnable"]["rules"] == 1
    assert CENTS in folder.engram("learn", "--brief").stdout
    folder.engram("learn", "--answer", "-", stdin=ANSWER)
    folder.engram("inbox", "accept", "--all")
    assert folder.titles("list") == [CENTS]
