import pytest

from engram_py.hosts.base import Said
from tests.support.work import CACHE, NO_MODULE

PEERS = "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree"

FIXES = [
    [("pytest", NO_MODULE), "uv run pytest"],
    [("pytest -q", NO_MODULE), "ls", "cat setup.cfg", "PYTHONPATH=src pytest -q"],
    [("pytest", NO_MODULE), ".venv/bin/pytest"],
    [("pytest", NO_MODULE), "python -m pytest"],
    [("npm install", PEERS), "npm install --legacy-peer-deps", "npm install --legacy-peer-deps"],
    [("npm install", PEERS), "pnpm install"],
    [("python gen.py", "bash: line 1: python: command not found"), "python3 gen.py"],
]
NO_FIXES = [
    [("pytest", NO_MODULE), CACHE, "pytest"],
    [("pytest", NO_MODULE), CACHE, "python -m pytest"],
    [("pytest", NO_MODULE), "pip install shopkit", "pytest"],
    [("pytest", NO_MODULE), "pytest tests/test_tax.py"],
    [("pytest", NO_MODULE), "pytest -k tax"],
    [("pytest", NO_MODULE), "pytest --version"],
    [("pytest", NO_MODULE), "pip install pytest"],
    [("pytest", NO_MODULE), "pytest", "uv run pytest"],
    [("pytest", NO_MODULE), *["ls"] * 6, "uv run pytest"],
    [("pytest a.py", NO_MODULE), "ruff check a.py"],
    [("pytest a.py", NO_MODULE), "git add a.py"],
    [("make test", NO_MODULE), "make lint"],
    [("make biuld", "make: *** No rule to make target 'biuld'.  Stop."), "make build"],
    [("pytset -q", "bash: pytset: command not found"), "pytest -q"],
    [("cat a/x.txt", "cat: a/x.txt: No such file or directory"), "cat b/x.txt"],
    [("cd api && pytest", "bash: cd: api: No such file or directory"), "pytest"],
]


@pytest.mark.parametrize("steps", FIXES)
def test_a_command_that_worked_in_another_form_is_noticed(noticed, steps):
    (account,) = noticed(*steps)
    assert f"`{steps[0][0]}` failed" in account and f"`{steps[-1]}` worked" in account


def test_other_successes_are_not(noticed):
    assert [steps for steps in NO_FIXES if noticed(*steps)] == []


def test_a_correction_is_noticed_and_a_task_is_not(noticed):
    for message in ("No, we use pnpm here", "Fix it. Remember: prices are cents", "Never push"):
        assert noticed(Said(message)) == [f"The person said: {message}"]
    for message in ("Add a cache", "It never works", "Never mind", "Remember when we tried?"):
        assert noticed(Said(message)) == []
