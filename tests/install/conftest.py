import shlex

import pytest

from engram_py.git.repository import discover
from engram_py.install import git_hooks


@pytest.fixture
def repository(repo):
    return discover(repo.root)


@pytest.fixture
def in_files(monkeypatch):
    """Install as under a git without config hooks, whichever git is on PATH."""
    monkeypatch.setattr(git_hooks, "are_supported", lambda repository: False)


@pytest.fixture
def in_config(repository):
    if not git_hooks.are_supported(repository):
        pytest.skip("config hooks need git 2.54 or later")


@pytest.fixture(params=["in_files", "in_config"])
def either_way(request):
    request.getfixturevalue(request.param)


class Recorder:
    """Stands in for the engram program and notes each call. It is noisy, and it fails."""

    def __init__(self, folder):
        folder.mkdir(parents=True)
        self.path = folder / "engram"
        self.log = folder / "calls"
        self.log.touch()
        self.path.write_text(
            f'#!/bin/sh\nread -r input\necho "$1 $2$input" >>{shlex.quote(str(self.log))}\n'
            "echo said on stdout\necho said on stderr >&2\nexit 1\n",
            encoding="utf-8",
        )
        self.path.chmod(0o755)

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def recorder(tmp_path, monkeypatch):
    program = Recorder(tmp_path / "a b" / "é 'q' \"$x\" #{y};")
    monkeypatch.setattr(git_hooks, "find_executable", lambda: str(program.path))
    return program
