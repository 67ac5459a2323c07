import os
import shutil
import sqlite3

import pytest

from engram_py.cache import schema
from engram_py.install import doctor
from engram_py.model.errors import EnvironmentProblem
from tests.support.repo import ENGRAM, MEMORIES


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
    monkeypatch.setitem(schema._EXTENSIONS, "FTS5", "create virtual table t using absent(text)")
    diagnosis = doctor.diagnose(repository)
    assert diagnosis.exit_code == 2
    assert "lacks FTS5" in dict(diagnosis.checks)["fts5"].message


@pytest.mark.parametrize("mode", ["--cone", "--no-cone"])
def test_a_sparse_checkout_without_the_folder_is_sound(repo, mode):
    repo.git("sparse-checkout", "set", mode, "src")
    assert faults(repo) == {}


def test_an_ignored_folder_is_a_warning(repo):
    repo.write(".gitignore", ".agents/\n")
    assert "git ignores" in faults(repo)["folder"]


def test_an_old_sqlite_is_named_by_doctor_and_by_a_query(repo, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    diagnosis = repo.project.doctor()
    assert diagnosis.exit_code == 2
    assert "do not get memory" in diagnosis.verdict
    assert "needs 3.32" in diagnosis.verdict
    with pytest.raises(EnvironmentProblem, match=r"needs 3\.32"):
        repo.project.search("redis")


def test_an_old_git_fails(repo, tmp_path, monkeypatch):
    old = tmp_path / "old" / "git"
    old.parent.mkdir()
    old.write_text(
        '#!/bin/sh\ncase "$*" in *version) echo "git version 2.9.5"; exit;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(old.parent), prepend=os.pathsep)
    assert "2.9.5 is too old" in faults(repo, code=2)["git"]


def test_the_last_line_says_whether_agents_get_memory(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(ENGRAM), prepend=os.pathsep)
    assert "run `engram setup`" in repo.engram("doctor").stdout.splitlines()[-1]
    repo.project.setup(["claude"])
    assert repo.json("doctor")["verdict"] == "Agents here get memory (claude)."
    repo.write(".gitignore", ".claude/\n")
    assert "not reliably: see in-force" in repo.project.doctor().verdict
