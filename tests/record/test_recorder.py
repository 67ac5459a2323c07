"""Where a memory goes: git, this clone only, a named store or a plain folder."""

import subprocess
import sys

import pytest

from engram_py import EngramError, Project
from tests.support.repo import Repo

A = 20260101120000


def test_a_private_memory_is_recalled_with_a_label_and_never_reaches_git(repo, tmp_path):
    repo.memory(A, "Shared way")
    repo.commit()
    private = repo.new("My way", "--private", "--commit", "--supersedes", A)
    repo.project.mark(private, "disputed", reason="Hm.")
    repo.project.sync(rebuild=True)
    assert repo.is_clean() and repo.git("rev-list", "--count", "HEAD") == "2"
    assert repo.titles("list") == ["My way", "Shared way"]
    assert "private" in repo.engram("search", "my way").stdout
    assert "private" in str(repo.project.resume())
    assert "My way" not in str(repo.project.write_briefing(tmp_path / "brief.md"))
    repo.git("worktree", "add", "-q", tmp_path / "other")
    assert "My way" in Repo(tmp_path / "other").titles("list")
    with pytest.raises(EngramError, match="private"):
        repo.project.new("Public", depends_on=[private])


def test_commit_takes_only_engrams_own_files(repo):
    repo.write("staged.py", "")
    repo.git("add", "staged.py")
    loose = repo.project.new("Not asked to commit")
    made = repo.json("new", "Asked", "--commit")
    assert made["committed"]
    assert repo.git("show", "--name-only", "--format=").split() == [made["file_path"]]
    assert repo.git("status", "--porcelain").split() == ["A", "staged.py", "??", loose.file_path]


def test_a_failed_commit_keeps_the_memory_and_says_so(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert "saved but not committed" in repo.engram("new", "Kept", "--commit").stderr
    assert repo.titles("list") == ["Kept"]


def test_require_evidence(repo):
    repo.write(".agents/engram.yml", "require_evidence: true\n")
    with pytest.raises(EngramError, match="requires evidence"):
        repo.project.new("Bare")
    repo.project.new("Backed", evidence=["commit:4f2a91c"])
    repo.project.new("Modest", confidence="tentative")
    repo.project.new("Asking", kind="question")
    assert len(repo.files()) == 3


def test_a_named_project_commits_every_write(tmp_path, monkeypatch, sealed):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.delenv(f"GIT_{role}_EMAIL")
    nowhere = Repo(tmp_path)
    assert "projects --create" in nowhere.engram("--project=snip", "list", code=1).stderr
    assert "cannot name" in nowhere.engram("projects", "--create=../x", code=1).stderr
    [listed] = nowhere.json("projects", "--create=snip")
    store = Repo(listed["path"])
    assert store.root.is_relative_to(sealed.resolve())
    nowhere.engram("--project=snip", "new", "First")
    project = Project.named("snip")
    project.mark("First", "stale", reason="Old.")
    project.forget("First")
    assert store.is_clean() and store.git("rev-list", "--count", "HEAD") == "4"


def test_a_plain_folder(tmp_path):
    folder = Repo(tmp_path)
    folder.engram("init", "--no-git")
    folder.project.new("Plain")
    folder.project.handoff("Carry on")
    folder.project.write_briefing("brief.md")
    assert "Next: Carry on." in folder.engram("resume").stdout
    folder.project.freeze("Plain")
    assert [f.code for f in folder.project.validate().findings] == ["stale-briefing"]


def test_two_processes_saving_at_once_lose_nothing(repo):
    script = "from engram_py import Project\nfor n in range(20): Project.open().new('Same title')"
    writers = [subprocess.Popen([sys.executable, "-c", script], cwd=repo.root) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len({entry.id for entry in repo.project.list()}) == len(repo.files()) == 40


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick", "revert"])
def test_a_memory_outlives_the_abort_of_what_it_was_written_during(repo, operation):
    for branch in ("other", "main"):
        repo.git("checkout", "-qB", branch, "main")
        repo.write("a.txt", branch)
        repo.commit()
    repo.git(operation, "other", code=1)
    assert f"{operation} is in progress" in repo.engram("new", "A trap", "--commit").stderr
    repo.git(operation, "--abort")
    assert repo.titles("list") == ["A trap"]


def test_a_memory_whose_commit_is_refused_outlives_a_hard_reset(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert "not committed" in repo.engram("new", "A trap", "--commit").stderr
    repo.git("reset", "--hard")
    assert repo.titles("list") == ["A trap"]
