import subprocess

import pytest

from tests.support.repo import MEMORIES

MODES = [["--cone"], ["--cone", "--sparse-index"], ["--no-cone"]]


@pytest.fixture(params=MODES, ids=" ".join)
def sparse(repo, request):
    repo.memory(20260101000000, "No Celery", status="frozen", triggers=["package:celery"])
    repo.memory(20260102000000, "Redis lost jobs")
    repo.write(".agents/engram.yml", "stale_days: 5\n")
    repo.write(".agents/skills/one/SKILL.md", "A skill\n")
    repo.write("src/a.py", "")
    repo.write("web/a.js", "")
    repo.write(".gitignore", ".env\n")
    repo.commit()
    repo.git("sparse-checkout", "set", *request.param, "src")
    assert not (repo.root / ".agents").exists()
    return repo


def titles(repo):
    return sorted(entry.memory.title for entry in repo.project.list())


def test_reads_come_from_the_index_and_change_nothing(sparse):
    assert (
        sparse.json("guard", "--command", "pip install celery", code=None)["verdict"] == "ASK_HUMAN"
    )
    assert sparse.project.config.stale_days == 5
    assert len(sparse.project.export()) == 2
    assert sparse.project.validate().to_json()["ok"]
    assert not (sparse.root / ".agents").exists()


def test_a_second_read_runs_no_git(sparse, monkeypatch):
    first = titles(sparse)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: pytest.fail("a process was started"))
    assert titles(sparse) == first == ["No Celery", "Redis lost jobs"]


def test_reads_follow_the_branch(sparse):
    assert titles(sparse)
    sparse.git("switch", "-q", "--orphan", "empty")
    assert titles(sparse) == []


@pytest.mark.parametrize("others", [[], [".agents/skills"]])
def test_a_new_memory_can_be_added_like_any_file(sparse, others):
    sparse.git("sparse-checkout", "add", "src", *others)
    secret = sparse.write("web/.env", "kept")
    sparse.project.new("Prices are whole cents")
    assert secret.exists()
    sparse.commit()
    assert sparse.git("show", "--name-status", "--format=").split()[::2] == ["A"]
    # A newer git's advice about the ignored file speaks of patterns too.
    reapply = ("-c", "advice.sparseIndexExpanded=false", "sparse-checkout", "reapply")
    assert "pattern" not in sparse.run("git", *reapply).stderr
    assert len(sparse.files()) == 3
    assert not (sparse.root / "web/a.js").exists()


def test_a_forgotten_memory_stays_gone(sparse):
    sparse.project.forget("Redis lost jobs", commit=True)
    assert titles(sparse) == ["No Celery"]
    assert sparse.is_clean()


def test_init_keeps_the_settings(sparse):
    sparse.project.init(hooks=False)
    assert sparse.project.config.stale_days == 5
    assert sparse.is_clean()


def test_a_memory_that_git_cannot_supply_is_an_error_until_it_can(sparse):
    blob = sparse.git("rev-parse", f"HEAD:{MEMORIES}/20260101000000_memory.md")
    stored = sparse.root / ".git/objects" / blob[:2] / blob[2:]
    aside = stored.rename(sparse.root / ".git/aside")
    assert "sparse-checkout add" in sparse.engram("guard", "use celery", code=2).stderr
    aside.rename(stored)
    assert "No Celery" in titles(sparse)
