import pytest

from engram_py.hosts.base import EDIT, SHELL, Said, ToolCall, Used
from engram_py.learn.corrections import rules_in
from engram_py.learn.work import observe

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
NO_MODULE = "E   ModuleNotFoundError: No module named 'shopkit'"
PEERS = "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree"
CACHE = {"path": "app.py", "old": "rate = 1", "new": "rate = memoize(fetch_rate, ttl=60)"}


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


RULES = {
    "Remember this: always run make format": "Always run make format",
    "remember that staging is read-only": "staging is read-only",
    "Please remember to run the linter before committing.": "Run the linter before committing",
    "Remember this:\n- amounts are whole cents": "amounts are whole cents",
    "No, we use pnpm here": "We use pnpm here",
    "No. We don’t mock the database.": "We don't mock the database",
    "no, use uv instead of pip": "Use uv instead of pip",
    "Fix the build. And never edit files in vendor/!": "Never edit files in vendor/",
    "From now on, write commit messages in English": "Write commit messages in English",
    "Use tabs in Makefiles going forward.": "Use tabs in Makefiles",
    "Don't add default exports in this repo": "Don't add default exports in this repo",
    "You should always pass --locked to cargo": "You should always pass --locked to cargo",
    "Don't use npm, we use yarn": "Don't use npm, we use yarn",
    "Can you remember to sign every tag?": "sign every tag",
    "I told you, never push to main": "Never push to main",
    "No, amounts are always in cents": "amounts are always in cents",
    "Merged migrations must never be edited.": "Merged migrations must never be edited",
    "Stop using print, use the logger": "Stop using print, use the logger",
}
STEERS = [
    "No, use port 3001",
    "No, it is always failing",
    "It never works on Windows",
    "no, the other file",
    "No, use the other function",
    "Do you remember what we decided?",
    "Remember when we tried Redis",
    "I don't remember why this is here",
    "Remember our process!",
    "That settles the design going forward",
    "Remember me checkbox is broken",
    "Should we always run make format?",
    "Never mind, carry on",
    "Always fails on the second run",
    "never seen that before",
    "Never do that again",
    "Don't commit yet",
    "No, use pip for now",
    "We use this function in two places",
    "Here is their guide:\nNever use tabs.\nAlways sign commits.",
    "What is this\n```\nRemember: never run as root\n```",
    "> Always squash your commits\nis what they wrote",
    'Change the banner to "Saved. From now on we sync hourly."',
    "<task-notification>\nNever push to main\n</task-notification>",
    f"Remember that the deploy token is {TOKEN}",
    "Remember: the admin password is hunter2",
]


def test_a_lasting_rule_is_drafted(drafted):
    found = {said: [memory.title for memory in drafted(Said(said))] for said in RULES}
    assert found == {said: [title] for said, title in RULES.items()}


def test_other_talk_is_not(drafted):
    assert [said for said in STEERS if drafted(Said(said))] == []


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


DISCARDS = [
    [CACHE, "git restore app.py"],
    [CACHE, "git checkout -- ."],
    [CACHE, "git checkout HEAD app.py", "git restore app.py"],
    [CACHE, "git reset --hard"],
    [CACHE, "git commit -am Cache", "git reset --hard HEAD~1"],
    [CACHE, "git stash", "ls", "git stash drop"],
    [CACHE, "git stash && git stash drop"],
]
NO_DISCARDS = [
    ["git restore app.py"],
    [CACHE, "git restore other.py"],
    [CACHE, "git restore --staged app.py"],
    [CACHE, "git checkout main"],
    [CACHE, "git reset HEAD app.py"],
    [CACHE, "git commit -am Cache", "git reset --hard"],
    [CACHE, "git stash", "git stash apply", "git stash drop"],
    [CACHE, ("git restore app.py", "fatal: Unable to create index.lock")],
    [CACHE | {"new": "rate = 1\nprint(rate)"}, "git restore app.py"],
    [CACHE | {"new": f"key = '{TOKEN}'"}, "git restore app.py"],
]


def test_discarded_edits_are_an_attempt(drafted):
    found = [[(m.kind, m.paths, m.against) for m in drafted(*steps)] for steps in DISCARDS]
    assert found == [[("attempt", ("app.py",), (f"+ {CACHE['new']}",))]] * len(DISCARDS)


def test_edits_that_were_kept_or_say_nothing_are_not(drafted):
    assert [steps for steps in NO_DISCARDS if drafted(*steps)] == []


def test_an_attempt_says_what_went_wrong(drafted):
    remark = Said("That serves stale rates, undo it")
    (attempt,) = drafted(CACHE, ("pytest", NO_MODULE), remark, "git restore .")
    assert "No module named 'shopkit'" in attempt.body and remark.text in attempt.body


def test_no_break_spaces_hide_no_rule():
    [rule] = rules_in("Never\xa0commit\xa0to\xa0main directly")
    assert rule.title == "Never commit to main directly"
