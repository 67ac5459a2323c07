"""The real program, installed by the real CLI and run by real git."""

import json
import shutil

from tests.support.repo import ENGRAM, Repo


def copy_of_engram(folder):
    folder.mkdir(parents=True)
    return folder / shutil.copy(ENGRAM, folder)


def branch_with_a_memory(repo):
    repo.git("switch", "-q", "-c", "feature")
    repo.memory(20260101000000, "Redis lost jobs")
    repo.commit()
    repo.git("switch", "-q", "main")


def test_hooks_work_with_odd_paths_and_a_minimal_path(tmp_path):
    program = copy_of_engram(tmp_path / "a b/é/it's bin")
    repo = Repo.create(tmp_path / "a b/é/repo")
    repo.commit()
    branch_with_a_memory(repo)
    repo.run(program, "hook", "install")
    repo.run(shutil.which("git"), "switch", "feature", env={"PATH": str(tmp_path / "empty")})
    synced = repo.json("sync")
    assert (synced["applied"], synced["active"]) == (0, 1)
    assert str(program) in repo.engram("doctor").stdout


def test_hooks_import_nothing_from_the_branch(repo):
    repo.engram("hook", "install")
    for module in ("click", "sitecustomize", "engram_py/__init__"):
        repo.write(f"{module}.py", "open('imported', 'w').close()\n")
    repo.git("switch", "-q", "-c", "other", env={"PYTHONPATH": "."})
    assert (repo.root / ".git/engram.db").exists()
    assert not (repo.root / "imported").exists()


def test_git_works_without_the_cache_the_folder_or_the_program(repo, tmp_path):
    program = copy_of_engram(tmp_path / "bin")
    branch_with_a_memory(repo)
    repo.commit("Diverge")
    repo.run(program, "hook", "install")
    for missing in (repo.root / ".git/engram.db", program):
        missing.unlink(missing_ok=True)
        for command in ("switch --detach feature", "rebase main", "switch main"):
            repo.git(*command.split())
        assert [path.name for path in repo.root.iterdir()] == [".git"]
        repo.git("switch", "--detach")
        repo.git("merge", "--no-edit", "feature")
        assert repo.is_clean()


def test_a_global_hooks_folder_is_left_alone(repo, sealed):
    shared = sealed / "hooks"
    shared.mkdir()
    repo.git("config", "--global", "core.hooksPath", shared)
    branch_with_a_memory(repo)
    done = repo.engram("init")
    assert list(shared.iterdir()) == []
    if "hook.engram" not in repo.git("config", "--local", "--list"):
        assert "core.hooksPath" in done.stderr
        assert "git-hook post-merge" in done.stdout
        repo.engram("hook", "install", code=1)
    assert repo.search("redis") == []
    repo.git("switch", "-q", "feature")
    assert repo.search("redis") == ["Redis lost jobs"]


def test_uninstalling_keeps_the_memories(repo):
    repo.engram("init")
    repo.memory(20260101000000, "Redis lost jobs")
    assert json.loads(repo.engram("hook", "uninstall", "--json").stdout)["changed"]
    assert "not installed" in repo.engram("doctor").stdout
    assert repo.search("redis") == ["Redis lost jobs"]
