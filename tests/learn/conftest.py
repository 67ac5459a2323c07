import pytest

from engram_py.hosts.base import EDIT, SHELL, Said, ToolCall, Used
from engram_py.learn.work import observe
from tests.support.work import TOKEN


@pytest.fixture
def drafted(repo):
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
        history, memories = [], []
        for step in steps:
            events, drafts = observe(repository, history, happening(step), "a test")
            history += events
            memories += [draft.memory for draft in drafts]
        assert TOKEN not in repr((history, memories))
        return memories

    repo.write("app.py", "rate = 1\n")
    return run
