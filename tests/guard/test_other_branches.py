import json

import pytest

from engram_py.cache import branch_attempts
from tests.support.repo import Repo

ID = 20250101120000
COMMAND = "pip install celery"


def attempt(repo, **fields):
    given = {"kind": "attempt", "triggers": ["package:celery", "text:import celery"]} | fields
    return repo.memory(ID, "Celery lost jobs on restart", **given)


def on_branch(repo, write=attempt, name="try-celery"):
    repo.git("switch", "-qc", name)
    write(repo)
    repo.commit()
    repo.git("switch", "-q", "main")


def verdict(repo):
    return repo.project.guard(command=COMMAND).verdict.name


def worktree(repo, *words):
    path = repo.root.parent / "beside"
    repo.git("worktree", "add", "-q", path, *words)
    return Repo(path)


@pytest.fixture
def repo(repo):
    repo.write(".agents/engram.yml", "guard:\n  other_branches: true\n")
    repo.commit()
    return repo


def test_other_branches_are_silent_by_default(repo):
    on_branch(repo)
    attempt(worktree(repo, "-b", "second"))
    repo.write(".agents/engram.yml", "")
    assert verdict(repo) == "PROCEED"


def test_a_trigger_gives_read_first_and_names_the_branch(repo):
    on_branch(repo, lambda repo: attempt(repo, status="frozen"))

    judged = repo.json("guard", "--command", COMMAND)
    [match] = judged["matches"]
    assert (judged["verdict"], match["branches"]) == ("READ_FIRST", ["try-celery"])
    assert "on the branch try-celery" in match["reason"]
    assert repo.project.guard(command="pip install httpx").matches == []
    payload = {"tool_name": "Bash", "tool_input": {"command": COMMAND}, "session_id": "one"}
    reply = repo.engram("agent-hook", "pre-tool", stdin=json.dumps(payload)).stdout
    assert "try-celery" in reply and "deny" not in reply
    repo.write("jobs.py", "import celery\n")
    repo.git("add", "-A")
    assert repo.json("check")["findings"] == []


def test_a_remote_branch_counts(repo, tmp_path):
    on_branch(repo)
    [match] = repo.clone(tmp_path / "clone").project.guard(command=COMMAND).matches
    assert match.entry.branches == ("origin/try-celery",)


@pytest.mark.parametrize("words", [("-b", "second"), ("--detach",)])
def test_an_uncommitted_attempt_in_another_worktree_counts(repo, words):
    beside = worktree(repo, *words)
    assert verdict(repo) == "PROCEED"
    attempt(beside)
    [match] = repo.project.guard(command=COMMAND).matches
    assert match.verdict.name == "READ_FIRST" and str(beside.root.resolve()) in match.reason


def test_a_worktree_answers_for_its_branch(repo):
    on_branch(repo)
    beside = worktree(repo, "try-celery")
    assert len(repo.project.guard(command=COMMAND).matches) == 1
    beside.project.mark(ID, "stale", reason="Fixed upstream")
    assert verdict(repo) == "PROCEED"
    beside.root.rename(beside.root.with_name("moved"))
    assert verdict(repo) == "READ_FIRST"


@pytest.mark.parametrize(
    "write",
    [
        lambda repo: attempt(repo, kind="constraint"),
        lambda repo: attempt(repo, triggers=[], against=[f"$ {COMMAND}"]),
        lambda repo: attempt(repo, expires="2025-02-01"),
        lambda repo: (attempt(repo), repo.memory(ID + 1, "It works now", supersedes=[ID])),
    ],
)
def test_only_the_trigger_of_an_attempt_in_force_speaks(repo, write):
    on_branch(repo, write)
    assert verdict(repo) == "PROCEED"


def test_a_copy_on_this_branch_speaks_alone(repo):
    on_branch(repo)
    attempt(repo, slug="renamed")
    [match] = repo.project.guard(command=COMMAND).matches
    assert (match.verdict.name, match.entry.branches) == ("PAUSE", ())


def test_an_unrelated_memory_with_its_id_does_not_hide_it(repo):
    on_branch(repo)
    repo.memory(ID, "Tabs in makefiles", slug="tabs")
    assert verdict(repo) == "READ_FIRST"


def test_it_is_silent_once_superseded_here(repo):
    on_branch(repo)
    repo.memory(ID + 1, "The queue is durable now", supersedes=[ID])
    assert verdict(repo) == "PROCEED"


@pytest.mark.parametrize("arrival", ["before the fork", "by squash"])
@pytest.mark.parametrize("in_worktree", [False, True])
def test_it_is_silent_once_forgotten_here(repo, arrival, in_worktree):
    if arrival == "by squash":
        on_branch(repo)
        repo.git("merge", "-q", "--squash", "try-celery")
        repo.commit("Squashed")
    else:
        attempt(repo)
        repo.commit()
        on_branch(repo, lambda repo: None)
    if in_worktree:
        worktree(repo, "try-celery")
    repo.project.forget(ID)
    assert verdict(repo) == "PROCEED"
    repo.commit()
    assert verdict(repo) == "PROCEED"


def test_branches_are_read_again_only_when_one_moves(repo, monkeypatch):
    on_branch(repo)
    assert verdict(repo) == "READ_FIRST"
    with monkeypatch.context() as patched:
        patched.delattr(branch_attempts, "_read_branches")
        assert verdict(repo) == "READ_FIRST"
    repo.git("branch", "-qD", "try-celery")
    assert verdict(repo) == "PROCEED"


def test_a_branch_that_cannot_be_read_costs_only_a_warning(repo):
    on_branch(repo)
    blob = repo.git("rev-parse", f"try-celery:.agents/memories/{ID}_memory.md")
    lost = repo.root / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    judged = repo.project.guard(command=COMMAND)
    assert judged.verdict.name == "PROCEED" and "were not checked" in judged.warnings[0]
