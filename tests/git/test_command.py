import os
import re
from pathlib import Path

import pytest

import engram_py
from engram_py.git.command import run_git
from engram_py.git.state import default_refs

PACKAGE = Path(engram_py.__file__).parent


def test_one_module_starts_git_and_one_uses_pygit2():
    def modules_with(pattern):
        found = [p for p in PACKAGE.rglob("*.py") if re.search(pattern, p.read_text("utf-8"))]
        return {path.relative_to(PACKAGE).as_posix() for path in found}

    starters = modules_with(r"(import|from) subprocess|os\.(system|popen|spawn)")
    assert starters & modules_with(r"""["']git["' ]""") == {"git/command.py"}
    assert modules_with(r"(import|from) pygit2") == {"git/objects.py"}


def test_a_program_named_git_in_the_working_tree_is_not_run(repo, monkeypatch):
    repo.write("git", "#!/bin/sh\necho impostor\n").chmod(0o755)
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", os.environ["PATH"]]))
    assert run_git(repo.project.repository, "version").startswith("git version")


def test_an_editors_pathspec_mode_is_not_inherited(repo, monkeypatch):
    repo.write("a.py", "")
    repo.commit()
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert run_git(repo.project.repository, "ls-files", "*.py") == "a.py"


@pytest.mark.parametrize(
    "words", [["check"], ["check", "--base", "main"], ["diff"], ["list", "--ref", "main"]]
)
def test_a_repository_that_git_refuses_is_named_as_such(repo, words):
    said = repo.engram(*words, code=2, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}).stderr
    assert "another user owns it" in said and "safe.directory" in said


def test_a_broken_git_configuration_is_not_taken_for_a_missing_commit(repo, sealed):
    (sealed / ".gitconfig").write_text("[unclosed\n")
    assert "bad config" in repo.engram("diff", code=2).stderr


def test_another_projects_remote_is_not_the_default_branch(repo):
    repo.git("update-ref", "refs/remotes/vendor/master", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/vendor/HEAD", "refs/remotes/vendor/master")
    assert default_refs(repo.project.repository) == ["refs/heads/main"]
