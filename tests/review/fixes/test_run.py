import json
import shlex

import pytest

from tests.support.repo import MEMORIES, Repo
from tests.support.terminal import on_terminal

A, B, C = 20260101120000, 20260102120000, 20260103120000
CODE = "".join(f"value_{n} = {n}\n" for n in range(9))


@pytest.fixture
def repo(repo):
    repo.write("old/a.py", CODE)
    repo.commit()
    return repo


def rename(repo, new="new"):
    repo.commit()
    repo.git("mv", "old", new)
    repo.commit()


def by_id(repo):
    return {entry.id: entry for entry in repo.project.list(include_hidden=True)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_keeps_the_other_bytes(repo, encoding, newline):
    text = f"---\nid: {A}\ntitle: Café\n# Note\npaths:\n  - 'old/a.py'  # main\nx: 1\n---\nIn old/."
    text = text.replace("\n", newline)
    file = repo.write(f"{MEMORIES}/{A}_it.md", text.encode(encoding))
    rename(repo)
    repo.project.fix()
    assert file.read_bytes() == text.replace("old/a.py", "new/a.py").encode(encoding)


def test_a_dry_run_lists_the_same_and_changes_nothing(repo):
    repo.write(".agents/engram.yml", "auto_commit: true\n")
    repo.memory(A, "Same", paths=["old/"])
    repo.memory(B, "Same", paths=["old/"])
    repo.memory(C, "Open?", kind="question")
    repo.project.write_briefing("BRIEFING.md", budget=400)
    rename(repo)
    dry = repo.json("audit", "--fix", "--dry-run")
    assert repo.is_clean()
    assert repo.json("audit", "--fix") == dry | {"dry_run": False}
    assert [finding["code"] for finding in dry["findings"]] == ["old-question"]
    assert not repo.is_clean()
    assert repo.project.validate().ok
    assert "budget 400" in (repo.root / "BRIEFING.md").read_text()
    assert repo.json("audit", "--fix")["fixes"] == []


@pytest.mark.parametrize("is_reconfirmed", [False, True])
def test_citations_follow_and_changed_lines_are_still_reported(repo, is_reconfirmed):
    evidence = ["file:old/a.py:2", "file:old/a.py:5"]
    made = repo.project.new("Cited", evidence=[] if is_reconfirmed else evidence)
    if is_reconfirmed:
        repo.project.mark(made.id, evidence=evidence)
    rename(repo)
    repo.write("new/a.py", "# heading\n" + CODE.replace("= 4", "= 40"))
    left = repo.project.fix().report.findings
    cited = [text.partition("@")[0] for text in by_id(repo)[made.id].evidence]
    assert cited == ["file:new/a.py:3", "file:new/a.py:5"]
    assert [finding.code for finding in left] == ["citation-changed"]


def test_a_frozen_memory_gets_commands_that_work_and_pass_check(repo):
    rules = {"paths": ["old/", "!old/a.py"], "triggers": ["edit:old/a.py"]}
    made = repo.project.new("Hands off", evidence=["file:old/a.py:2"], **rules)
    repo.project.freeze(made.id)
    rename(repo, "it's, new")
    said = repo.engram("audit", "--fix").stdout
    assert repo.is_clean()
    for line in said.splitlines():
        if line.startswith("  engram "):
            repo.engram(*shlex.split(line)[1:])
    entry = by_id(repo)[made.id]
    assert (entry.status, entry.memory.paths) == ("frozen", ("it's, new/", "!it's, new/a.py"))
    assert entry.memory.triggers == ("edit:it's, new/a.py",)
    assert entry.evidence[0].startswith("file:it's, new/a.py:2@")
    repo.git("add", "-A")
    assert repo.project.check().ok
    assert "healthy" in repo.engram("audit", "--fix").stdout


def test_folding_keeps_rules_and_references(repo):
    repo.memory(A, "No globals", "Why.", triggers=["text:global "])
    repo.memory(B, "No globals", "Why.", triggers=["text:globals()"], pin=True, instead="Pass it.")
    repo.memory(C, "Built on it", depends_on=[B])
    assert repo.project.fix().report.findings == []
    now = by_id(repo)
    assert now[A].memory.triggers == (
        "text:global",
        "text:globals()",
    )
    assert (now[A].memory.pin, now[A].memory.instead) == (True, "Pass it.")
    assert (now[B].status, now[C].memory.depends_on) == ("superseded", (A,))


@pytest.mark.parametrize(
    ("older", "newer", "statuses"),
    [
        ({}, {"status": "frozen"}, ["superseded", "frozen"]),
        ({"triggers": ["text:x"]}, {"status": "frozen"}, ["active", "frozen"]),
        ({"status": "frozen"}, {"status": "frozen"}, ["frozen", "frozen"]),
        ({"triggers": ["text:x"]}, {"paths": ["old/"]}, ["active", "active"]),
        ({"instead": "One."}, {"instead": "Another."}, ["active", "active"]),
    ],
)
def test_nothing_is_folded_away(repo, older, newer, statuses):
    repo.memory(A, "Same", **older)
    repo.memory(B, "Same", **newer)
    repo.project.fix()
    assert [by_id(repo)[id_].status for id_ in (A, B)] == statuses


def work_on(repo, branch):
    repo.git("switch", "-qc", branch, "main")
    repo.write(f"{branch}.py", branch)
    repo.project.handoff(f"Finish {branch}")
    repo.commit()
    repo.git("switch", "-q", "main")


def test_only_the_handoffs_of_ended_branches_are_closed(repo, tmp_path):
    repo.project.handoff("Finish main")
    repo.commit()
    for branch in ("merged", "squashed", "deleted", "resumed", "remote", "busy", "current"):
        work_on(repo, branch)
        repo.git("merge", "-q", "--squash" if branch == "squashed" else "--no-ff", branch)
        repo.commit()
    for branch in ("resumed", "remote"):
        repo.git("switch", "-q", branch)
        repo.write(f"{branch}.py", "more")
        repo.commit()
    repo.git("switch", "-q", "current")
    repo.git("merge", "-q", "main")
    repo.git("update-ref", "refs/remotes/origin/remote", "remote")
    repo.git("branch", "-D", "deleted", "remote")
    repo.git("worktree", "add", "-q", tmp_path / "busy", "busy")
    Repo(tmp_path / "busy").write("unsaved.py", "work")
    repo.project.fix()
    closed = {e.memory.branch for e in by_id(repo).values() if e.status == "resolved"}
    assert closed == {"merged", "squashed", "deleted"}


def test_a_branch_without_commits_is_not_merged(repo):
    repo.git("switch", "-qc", "fresh")
    repo.project.handoff("Begin", private=True)
    repo.git("switch", "-q", "main")
    assert repo.project.fix().fixes == []


def test_a_terminal_walks_through_the_judgements(repo):
    prose = "Nightly exports stream compressed batches through the archive gateway."
    repo.memory(A, "Exports", prose)
    repo.memory(B, "Exports again", prose, triggers=["command:scp"])
    repo.memory(C, "Which queue?", kind="question")
    repo.memory(C + 1, "No eval", triggers=["text:eval("], fine=["+ eval(x)"])
    typed = "1\nThe same.\nwhat\ns\n2\n"
    code, screen = on_terminal(repo, "audit", "--fix", typed=typed)
    now = by_id(repo)
    assert (code, now[B].status, now[A].memory.triggers) == (0, "superseded", ("command:scp",))
    assert (now[C].status, now[C + 1].memory.fine) == ("active", ())
    assert "0 errors, 1 warning" in screen


def test_a_fix_outlasts_a_repeated_import(repo):
    def record(body):
        stated = {"id": "mx-1", "type": "decision", "title": "Imported", "rationale": body}
        stated |= {"files": ["old/a.py"], "recorded_at": "2026-01-01T12:00:00Z"}
        repo.write(".mulch/expertise/core.jsonl", json.dumps(stated) + "\n")
        assert repo.project.import_path(".mulch").skipped == []
        [entry] = repo.project.list()
        return entry.memory

    assert record("First.").paths == ("old/a.py",)
    rename(repo)
    repo.project.fix()
    for body in ("First.", "Second.", "Second.", "Third."):
        memory = record(body)
        assert body in memory.body
        assert memory.paths == ("new/a.py",)


def test_the_walk_can_retire_either_side_of_a_contradiction(repo):
    repo.memory(A, "Tests use WAL mode", instead="`make wal`")
    repo.memory(B, "Keep the rollback journal", triggers=["command:make wal"])
    code, screen = on_terminal(repo, "audit", "--fix", typed="3\nIt was a mistake.\n")
    assert (code, by_id(repo)[B].status) == (0, "superseded")
    assert "The store is healthy." in screen
