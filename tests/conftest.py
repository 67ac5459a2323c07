import os

import pytest

from tests.support.repo import Repo

HOST_PREFIXES = ("CLAUDE", "CODEX", "CURSOR", "GEMINI", "COPILOT", "AI_AGENT")
OUTSIDE_PREFIXES = ("GIT_", "XDG_", "ENGRAM_", "GITHUB_", "EDITOR", "VISUAL", *HOST_PREFIXES)


@pytest.fixture(autouse=True)
def sealed(tmp_path, tmp_path_factory, monkeypatch):
    """Keep every test away from the developer's home, git configuration and agent host."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE_PREFIXES) or name == "PYTHONDONTWRITEBYTECODE":
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.resolve().parent))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "dev")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "dev@example.com")
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture
def repo(tmp_path):
    """A repository with one empty commit on main."""
    scratch = Repo.create(tmp_path / "repo")
    scratch.commit("Start")
    return scratch
