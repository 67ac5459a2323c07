from tests.support.work import CACHE, NO_MODULE, TOKEN

PEERS = "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree"

FIXES = [
    [("pytest", NO_MODULE), "uv run pytest"],
    [("pytest -q", NO_MODULE), "ls", "cat setup.cfg", "PYTHONPATH=src pytest -q"],
    [("pytest", NO_MODULE), ".venv/bin/pytest"],
    [("pytest", NO_MODULE), "python -m pytest"],
    [("pytest", NO_MODULE), "make test"],
    [("pytest", NO_MODULE), "source .venv/bin/activate && pytest"],
    [("pytest", NO_MODULE), "cd api && pytest"],
    [("npm install", PEERS), "npm install --legacy-peer-deps", "npm install --legacy-peer-deps"],
    [("npm install", PEERS), "pnpm install"],
    [("npm test", 'npm error Missing script: "test"'), "npm run test:unit"],
    [("python gen.py", "bash: line 1: python: command not found"), "python3 gen.py"],
    [("docker-compose up -d", "sh: 1: docker-compose: not found"), "docker compose up -d"],
    [("make test", "make: *** No rule to make target 'test'.  Stop."), "make check"],
    [("sh build.sh", "ld: libquartz.so.3: wrong ELF class"), "sh build.sh --arch 64"],
]
NO_FIXES = [
    [("pytest", NO_MODULE), CACHE, "pytest"],
    [("pytest", NO_MODULE), CACHE, "python -m pytest"],
    [("pytest", NO_MODULE), "pip install shopkit", "pytest -q"],
    [("pytest", NO_MODULE), "pytest tests/test_tax.py"],
    [("pytest", NO_MODULE), "pytest -k tax"],
    [("pytest", NO_MODULE), "pytest || true"],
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
    [("python -c 'import shopkit'", NO_MODULE), "uv run python -c 'import shopkit'"],
    [("git push", "error: failed to push some refs"), "git push --force"],
    [("gh pr list", "error: authentication required"), f"GH_TOKEN={TOKEN} gh pr list"],
]


def test_a_command_that_worked_in_another_form_is_drafted(drafted):
    found = {repr(steps): [memory.instead for memory in drafted(*steps)] for steps in FIXES}
    assert found == {repr(steps): [f"Run `{steps[-1]}`."] for steps in FIXES}


def test_other_successes_are_not(drafted):
    assert [steps for steps in NO_FIXES if drafted(*steps)] == []
