import re

import pytest

from tests.support.repo import MEMORIES

CONFIG = ".agents/engram.yml"


def test_init_adds_only_what_is_missing(repo):
    assert repo.json("init")["created"] == [f"{MEMORIES}/", CONFIG]
    stub = (repo.root / CONFIG).read_text()
    assert all(line.startswith("#") for line in stub.splitlines() if line)
    repo.write(CONFIG, "stale_days: 3\n")
    again = repo.json("init")
    assert (again["created"], again["hooks"]["changed"]) == ([], [])
    assert (repo.root / CONFIG).read_text() == "stale_days: 3\n"


def test_init_says_how_many_memories_there_are(repo):
    assert "engram is ready, with 0 active memories.\n" in repo.engram("init").stdout
    repo.engram("new", "Use UTC", "--body", "Local time broke exports.")
    assert "engram is ready, with 1 active memory.\n" in repo.engram("init").stdout


def test_the_stubs_examples_are_valid_settings(repo):
    repo.engram("init")
    examples = re.findall(r"^# ([a-z_]+:.*|  .*)$", (repo.root / CONFIG).read_text(), re.MULTILINE)
    assert examples
    repo.write(CONFIG, "\n".join(examples))
    assert {check["status"] for check in repo.json("doctor")["checks"]} == {"ok"}


def test_no_hooks_leaves_git_alone(repo):
    assert repo.json("init", "--no-hooks")["hooks"] is None
    assert "not installed" in repo.engram("doctor").stdout


@pytest.mark.parametrize(("name", "code"), [(".agents", 1), (MEMORIES, 1), (CONFIG, 0)])
def test_nothing_is_written_through_a_symlink(repo, tmp_path, name, code):
    outside = tmp_path / "outside"
    outside.mkdir()
    link = repo.root / name
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(outside / "absent" if name == CONFIG else outside)
    repo.engram("init", code=code)
    assert link.is_symlink()
    assert list(outside.iterdir()) == []


def test_a_file_in_the_folders_place_is_named(repo):
    repo.write(".agents", "")
    assert ".agents is a file" in repo.engram("init", code=1).stderr


def test_no_git_is_refused_inside_a_repository(repo):
    assert "without --no-git" in repo.engram("init", "--no-git", code=1).stderr
    assert repo.is_clean()
