"""A repair changes no meaning, and text stays text."""

import json
import os
import sys

import pytest

from tests.support.repo import MEMORIES, Repo

FIRST, SECOND = 20260101000001, 20260101000002


def codes(repo):
    return [finding.code for finding in repo.project.audit().findings]


def test_folding_keeps_a_general_rule_general(repo):
    repo.write("web/a.js", "")
    repo.memory(FIRST, "Never log bodies", paths=["web/"])
    repo.memory(SECOND, "Never log bodies")
    repo.project.fix()
    assert [entry.memory.paths for entry in repo.project.list(kind="decision")] == [()]


def test_rules_for_different_places_are_not_folded(repo):
    repo.memory(FIRST, "No debug output", paths=["api/"], triggers=["text:print("])
    repo.memory(SECOND, "No debug output", paths=["web/"], triggers=["text:console.log("])
    assert repo.project.fix().fixes == []


@pytest.mark.parametrize("options, pushed", [(["--single-branch"], True), ([], False)])
def test_a_handoff_stays_open_when_its_branch_is_only_out_of_sight(repo, tmp_path, options, pushed):
    repo.git("switch", "-qc", "parser")
    repo.engram("handoff", "--next", "Finish the parser", "--commit")
    repo.git("branch", "lexer")
    repo.git("switch", "-q", "main")
    if not pushed:
        repo.git("branch", "-D", "parser")
    repo.git("clone", "-q", *options, "-b", "lexer", repo.root.as_uri(), str(tmp_path / "clone"))
    assert "dead-handoff" not in codes(Repo(tmp_path / "clone"))


def test_a_sparse_checkout_is_no_decay(repo):
    repo.write("api/shim.py", "def f():\n    return 1\n")
    repo.write("api/requirements.txt", "httpx==1.0\n")
    repo.new("The shim returns one", "--evidence", "file:api/shim.py:1-2", "--paths", "api/")
    repo.new("Async client", "--kind", "rejection", "--retry-when", "package:httpx>=1")
    repo.commit()
    repo.git("sparse-checkout", "set", "web", ".agents")
    assert codes(repo) == ["retry-due"]


KILLED_RENUMBER = """
import os, sys
from engram_py import Project
from engram_py.store.writer import Writer
put, left = Writer._put_or_remove, [int(sys.argv[1])]
def dying(*arguments):
    if not left[0]:
        os._exit(9)
    left[0] -= 1
    put(*arguments)
Writer._put_or_remove = dying
Project.open().renumber_duplicates()
"""


@pytest.mark.parametrize("steps", range(4))
def test_a_killed_renumber_is_finished_by_the_next(repo, steps):
    for memory_id in (FIRST, FIRST + 100):
        for side in ("ours", "theirs"):
            repo.memory(memory_id, f"{side} {memory_id}", slug=side)
    repo.run(sys.executable, "-c", KILLED_RENUMBER, steps, code=9)
    assert len(repo.project.renumber_duplicates()) == 2
    assert len(repo.files()) == 4 and repo.project.validate().ok


def test_a_lost_memory_returns_as_it_last_was(repo):
    file = repo.root / repo.json("new", "Keys include the tenant")["file_path"]
    file.write_text(file.read_text() + "One tenant saw another's invoices.\n")
    last = file.read_bytes()
    repo.engram("resume")
    repo.git("clean", "-fdq")
    repo.engram("learn")
    repo.engram("inbox", "accept", "--all")
    assert file.read_bytes() == last


def test_one_that_was_made_private_never_returns_as_shared(repo):
    file = repo.root / repo.json("new", "Acme pays 12k")["file_path"]
    os.renames(file, repo.root / ".git/engram/private" / file.name)
    repo.engram("forget", "Acme")
    assert repo.project.learn().drafts == []


@pytest.mark.parametrize(
    "wanted, is_due",
    [(">4", False), ("==4", True), ("<=4", True), ("!=4", False), (">4.0", True), ("<4.1", False)],
)
def test_a_partial_npm_version_stands_for_a_range(repo, wanted, is_due):
    packages = {"node_modules/zod": {"version": "4.1.0"}}
    repo.write("package-lock.json", json.dumps({"packages": packages}))
    repo.memory(FIRST, "The upgrade", kind="attempt", retry_when=[f"package:zod{wanted}"])
    assert codes(repo) == ["retry-due"] * is_due


def test_a_condition_that_cannot_be_checked_says_so(repo):
    repo.write("Gemfile.lock", "GEM\n  specs:\n    rails (8.0.1)\n")
    made = repo.json("new", "The upgrade", "--kind", "attempt", "--retry-when", "package:rails>=8")
    assert "cannot be checked" in str(made["warnings"]) and codes(repo) == ["retry-unchecked"]


def test_an_edit_of_a_frozen_memory_as_its_hint_says_passes_check(repo):
    repo.memory(FIRST, "No floats", status="frozen")
    repo.commit()
    edit = ("edit", FIRST, "--trigger", "text:FloatField")
    assert "add --unfreeze" in repo.engram(*edit, code=1).stderr
    repo.engram(*edit, "--unfreeze")
    repo.commit()
    assert repo.project.check(base="HEAD~").ok and repo.project.show(FIRST).status == "frozen"


def test_a_command_in_a_memorys_text_is_never_a_remedy(repo):
    repo.memory(FIRST, "Never shell out with backticks in scripts")
    example = "Run `date` and `engram forget 1` now"
    repo.memory(SECOND, "Never shell out with backticks in our scripts", against=[example])
    findings = repo.json("audit")["findings"]
    commands = [words for one in findings for remedy in one["remedies"] for words in remedy]
    assert {words[1] for words in commands} == {"edit", "mark"}


def test_a_files_name_is_quoted_and_starts_no_line(repo):
    name = "a $(id)\n::error::b"
    repo.write(f"{name}.py", "FloatField\n")
    repo.write(f"{MEMORIES}/20991231000000_{name}.md", "---\ntitle: [\n")
    repo.memory(FIRST, "No floats", status="frozen", triggers=["text:FloatField"])
    repo.commit()
    for command in (["backtest"], ["validate"], ["list"], ["check", "--base", "HEAD~"]):
        done = repo.engram(*command, code=None)
        assert "\n::error" not in done.stdout + done.stderr
        assert "renumber 20991231000000_a $(id)" not in done.stderr
