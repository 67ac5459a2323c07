"""init, sync and search in every shape that a repository takes."""

from pathlib import Path

import pytest

from tests.support.repo import MEMORIES, Repo, git_version


def needs_git(*version):
    name = ".".join(map(str, version))
    return pytest.mark.skipif(git_version() < version, reason=f"needs git {name} or later")


def cache_of(repo):
    return Path(repo.git("rev-parse", "--absolute-git-dir"), "engram.db")


def assert_the_loop_works(repo, cwd="."):
    assert repo.json("init", cwd=cwd)["hooks"]["installed"]
    repo.memory(20260101000000, "Redis lost jobs")
    assert repo.json("sync", cwd=cwd)["applied"] == 1
    assert [hit["title"] for hit in repo.json("search", "redis", cwd=cwd)] == ["Redis lost jobs"]
    assert cache_of(repo).exists()


def assert_hooks_fire(repo):
    cache_of(repo).unlink()
    repo.git("switch", "-q", "--detach")
    assert cache_of(repo).exists()


def test_a_subfolder(repo):
    repo.write("src/deep/app.py", "")
    assert_the_loop_works(repo, cwd="src/deep")
    assert not (repo.root / "src/deep/.agents").exists()
    assert_hooks_fire(repo)


@pytest.mark.parametrize(
    "options", [(), pytest.param(("--relative-paths",), marks=needs_git(2, 48))]
)
def test_linked_worktrees_have_a_cache_each(repo, tmp_path, options):
    linked = Repo(tmp_path / "linked")
    repo.git("worktree", "add", "-q", *options, linked.root)
    assert_the_loop_works(linked)
    assert_hooks_fire(linked)

    repo.memory(20260102000000, "Redis is fine for sessions")
    assert repo.search("redis") == ["Redis is fine for sessions"]
    assert linked.search("redis") == ["Redis lost jobs"]
    assert cache_of(repo) != cache_of(linked)
    assert_hooks_fire(repo)


def test_a_submodule_keeps_its_own_memories(repo, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    submodule = Repo(repo.root / "lib")
    assert_the_loop_works(submodule)
    assert_hooks_fire(submodule)
    assert repo.search("redis") == []


def test_a_detached_head(repo):
    repo.git("switch", "-q", "--detach")
    assert_the_loop_works(repo)


def test_an_unborn_head(tmp_path):
    assert_the_loop_works(Repo.create(tmp_path / "new"))


def test_the_middle_of_a_rebase(repo):
    repo.git("branch", "feature")
    for branch in ("main", "feature"):
        repo.git("switch", "-q", branch)
        repo.write("app.py", branch)
        repo.commit()
    repo.git("rebase", "main", code=1)
    assert_the_loop_works(repo)

    repo.git("add", "-A")
    repo.git("rebase", "--continue", env={"GIT_EDITOR": "true"})
    assert repo.search("redis") == ["Redis lost jobs"]


@pytest.mark.parametrize(
    "option",
    [
        pytest.param("--ref-format=reftable", marks=needs_git(2, 45)),
        pytest.param("--object-format=sha256", marks=needs_git(2, 29)),
    ],
)
def test_newer_repository_formats(tmp_path, option):
    repo = Repo.create(tmp_path / "repo", option)
    repo.commit()
    assert_the_loop_works(repo)
    assert_hooks_fire(repo)
    repo.commit()
    repo.git("switch", "-q", "main")
    assert repo.search("redis") == []


def test_a_plain_folder(tmp_path):
    folder = Repo(tmp_path / "notes")
    folder.write("drafts/one.txt", "")
    folder.engram("init", code=2)
    assert folder.json("init", "--no-git")["hooks"] is None
    assert (folder.root / MEMORIES).is_dir()
    folder.memory(20260101000000, "Redis lost jobs")
    assert len(folder.json("search", "redis", cwd="drafts")) == 1
    assert folder.json("doctor")["ok"]
