import pytest

from engram_py.hosts.base import EDIT, SHELL, Said, ToolCall, Used
from engram_py.learn.work import observe
from tests.support.work import TOKEN


@pytest.fixture
def noticed(repo):
    """A step is a command that worked, one with its error, an edit, or something said."""
    repository = repo.project.repository

    def happening(step):
        if isinstance(step, Said):
            return step
        if isinstance(step, dict):
            return Used(ToolCall(EDIT, step), repository.root, False, "")
        command, error = (step, "") if isinstance(step, str) else step
        return Used(ToolCall(SHELL, {"command": command}), repository.root, bool(error), error)

    def run(*steps):
        history, observations = [], []
        for step in steps:
            events, found = observe(repository, history, happening(step))
            history += events
            observations += found
        assert TOKEN not in repr((history, observations))
        return observations

    repo.write("app.py", "rate = 1\n")
    return run
