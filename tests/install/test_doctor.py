import pytest

from engram_py.install import doctor
from tests.support.repo import MEMORIES


@pytest.fixture(autouse=True)
def initialized(repo):
    repo.project.init(hooks=True)
    repo.memory(20260101000000, "Redis lost jobs")
    repo.commit()


def faults(repo, code=0):
    checks = [c for c in repo.json("doctor", code=code)["checks"] if c["status"] != "ok"]
    assert all(check["hint"] for check in checks)
    return {check["name"]: check["message"] for check in checks}


def test_a_sound_installation_has_no_faults(repo):
    assert faults(repo) == {}


def test_a_broken_memory_is_a_data_error(repo):
    repo.write(f"{MEMORIES}/20260102000000_broken.md", "---\nformat: 99\ntitle: Later\n---\n")
    assert "20260102000000_broken.md" in faults(repo, code=1)["memories"]


def test_a_broken_configuration_is_a_data_error(repo):
    repo.write(".agents/engram.yml", "guard: [unclosed\n")
    assert "engram.yml" in faults(repo, code=1)["configuration"]


def test_a_damaged_cache_fails_until_it_is_rebuilt(repo):
    repo.write(".git/engram.db", b"garbage" * 1000)
    assert "integrity" in faults(repo, code=2)["cache"]
    repo.engram("sync", "--rebuild")
    assert faults(repo) == {}


def test_missing_fts5_is_an_environment_failure(repository, monkeypatch):
    monkeypatch.setattr(doctor, "has_fts5", lambda: False)
    diagnosis = doctor.diagnose(repository)
    assert diagnosis.exit_code == 2
    assert "lacks FTS5" in dict(diagnosis.checks)["fts5"].message


@pytest.mark.parametrize("mode", ["--cone", "--no-cone"])
def test_a_sparse_checkout_without_the_folder_is_a_warning(repo, mode):
    repo.git("sparse-checkout", "set", mode, "src")
    assert "sparse" in faults(repo)["folder"]
    repo.git("sparse-checkout", "add", ".agents")
    assert faults(repo) == {}


def test_an_ignored_folder_is_a_warning(repo):
    repo.write(".gitignore", ".agents/\n")
    assert "git ignores" in faults(repo)["folder"]
