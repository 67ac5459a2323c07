"""The published hook, called as the pre-commit tool and git call it."""

from pathlib import Path

import pytest
import yaml

from tests.support.repo import ENGRAM

[HOOK] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
A = 20260101120000


def run_hook(repo, *files, **options):
    assert HOOK.get("pass_filenames", True)
    return repo.engram(*HOOK["entry"].split()[1:], *files, **options).stdout


def all_files(repo):
    return repo.git("ls-files").splitlines()


@pytest.fixture
def broken(repo):
    """A branch on which a violation has been committed."""
    triggers = ["package:celery", "edit:vendor/**"]
    repo.memory(A, "No Celery", status="frozen", triggers=triggers)
    repo.write("vendor/lib.py", "x = 1\n")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("app.py", "import os\nimport celery\n")
    repo.commit()
    return repo


def test_all_files_are_checked_whole_as_they_are_on_disk(broken):
    said = run_hook(broken, *all_files(broken), code=1)
    assert "app.py:2" in said and "vendor" not in said
    broken.write("app.py", "import os\n")
    assert run_hook(broken, *all_files(broken)) == "What these files hold breaks no rule.\n"
    broken.write("untracked.py", "import celery\n")
    assert "untracked.py:1" in run_hook(broken, "untracked.py", code=1)


def test_all_files_include_the_store(repo):
    repo.memory(A, "One", slug="one")
    repo.memory(A, "Other", slug="other")
    repo.commit()
    assert str(A) in run_hook(repo, *all_files(repo), code=1)


def test_a_range_is_checked_wherever_head_is(broken):
    broken.git("switch", "-q", "main")
    refs = {"PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": "work"}
    assert "app.py:2" in run_hook(broken, env=refs, code=1)


def test_a_commit_answers_only_for_what_it_adds(broken):
    broken.write("app.py", "import os\nimport celery\nimport re\n")
    broken.git("add", "-A")
    assert run_hook(broken, "app.py") == "What is staged breaks no rule.\n"


def test_a_passing_hook_shows_its_warnings(broken):
    broken.engram("mark", A, "active", "--unfreeze", "--reason", "Agreed")
    broken.git("add", "-A")
    assert "this change unfreezes" in run_hook(broken)
    assert HOOK["verbose"]


@pytest.mark.parametrize("branches", [["old"], ["old", "older"]])
def test_branches_older_than_a_rule_can_be_merged(repo, branches):
    for branch in branches:
        repo.git("switch", "-qc", branch, "main")
        repo.write(f"{branch}.py", "import celery\n")
        repo.commit()
    repo.git("switch", "-q", "main")
    repo.memory(A, "No Celery", status="frozen", triggers=["package:celery"])
    repo.commit()
    script = f"#!/bin/sh\nexec '{ENGRAM}' check --pre-commit\n"
    repo.write(".git/hooks/pre-merge-commit", script).chmod(0o755)
    assert "breaks no rule" in repo.run("git", "merge", "--no-edit", *branches).stderr
