"""Committing: only where the commit will last, and with git's hooks free to run engram."""

import pytest

from tests.support.repo import ENGRAM, MEMORIES

A = 20260101120000


def test_a_memory_recorded_during_a_bisect_outlives_it(repo):
    repo.write(".agents/engram.yml", "auto_commit: true\n")
    for _ in range(5):
        repo.commit()
    repo.git("bisect", "start", "main", "main~4")
    made = repo.json("new", "The pool leaks")
    assert not made["committed"] and "HEAD is detached" in made["warnings"][0]
    repo.git("bisect", "reset")
    assert repo.titles("list") == ["The pool leaks"]


@pytest.mark.parametrize("head", ["main", "--detach"])
def test_nothing_is_committed_behind_jj(repo, head):
    repo.write(".jj/.gitignore", "/*\n")
    repo.commit()
    repo.git("switch", "-q", head)
    assert "not committed: jj" in repo.engram("new", "Kept", "--commit").stderr
    assert repo.git("rev-list", "--count", "HEAD") == "2"
    assert repo.git("status", "--porcelain") == "?? .agents/"


@pytest.mark.parametrize(
    "command",
    [("new", "Fresh"), ("edit", A, "--trigger=text:q"), ("forget", A), ("renumber", f"{A}_a.md")],
)
def test_a_git_hook_can_record_while_engram_commits(repo, command):
    repo.write(".agents/engram.yml", "auto_commit: true\n")
    repo.memory(A, "Earlier", slug="a")
    repo.commit()
    hook = f"#!/bin/sh\n'{ENGRAM}' new 'From the hook' </dev/null 2>.git/said\n"
    repo.write(".git/hooks/post-commit", hook).chmod(0o755)
    repo.engram(*command)
    assert repo.titles("list").count("From the hook") == 1
    assert "in a hook of engram's own commit" in (repo.root / ".git/said").read_text()
    assert repo.git("rev-list", "--count", "HEAD") == "3"


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Never [skip ci] what closes #12", "Never (skip ci) what closes 12"),
        ("***NO_CI*** fixes GH-3, says @ana", "NO_CI fixes GH 3, says ana"),
        ("Closes https://example.com/a/issues/1", "Closes example.com/a/issues/1"),
        ("Red \x1b[31m \u202etext", "Red (31m text"),
        ("Café in C# is UTF-8", "Café in C# is UTF-8"),
    ],
)
def test_a_title_gives_no_orders_from_a_commit_subject(repo, title, subject):
    repo.write(".agents/engram.yml", "auto_commit: true\n")
    repo.write(f"{MEMORIES}/{A}_a.md", f"# {title}\n")
    repo.engram("edit", A, "--trigger=text:q")
    assert repo.git("log", "-1", "--format=%s") == f"memory: edit {subject}"
