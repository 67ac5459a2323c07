import json
import re
import shlex

import pytest

from engram_py.learn.draft import Draft
from engram_py.learn.inbox import Inbox
from engram_py.model.memory import Memory

RULE, OPPOSITE = "Tests use WAL mode", "Tests must not use WAL mode"
ASKS, BANS = {"instead": "Run `make wal`"}, {"triggers": ["command:make wal"]}
PNPM, NO_PNPM = {"instead": "`pnpm install`"}, {"triggers": ["command:pnpm"]}


def contradictions(repo):
    return [f for f in repo.project.audit().findings if f.code == "contradiction"]


def commands(text):
    return [shlex.split(command) for command in re.findall(r"`engram ([^`]+)`", text)]


def test_a_write_warns_and_audit_reports_but_no_status_changes(repo):
    older = repo.new(RULE, "--instead=make wal")
    written = repo.json("new", OPPOSITE, "--trigger=command:make wal")

    [warning] = written["warnings"]
    assert f"#{older}" in warning
    [finding] = [f for f in repo.json("audit")["findings"] if f["code"] != "near-duplicate"]
    assert (finding["code"], finding["severity"]) == ("contradiction", "warning")
    assert finding["ids"] == [older, written["id"]]
    assert repo.json("validate") == {"ok": True, "findings": []}
    assert [entry.status for entry in repo.project.list()] == ["active", "active"]


@pytest.mark.parametrize("choice", [0, 1], ids=["retire", "keep both"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"status": "frozen"}, {}),
        ({"status": "frozen"}, {"status": "frozen"}),
        ({"private": True}, {}),
        ({}, {"private": True}),
    ],
)
def test_each_command_in_the_warning_ends_the_report(repo, first, second, choice):
    repo.project.new(RULE, **ASKS, **first)
    [warning] = repo.project.new(OPPOSITE, **BANS, **second).warnings
    assert len(contradictions(repo)) == 1

    assert repo.json(*commands(warning)[choice])["warnings"] == []
    assert contradictions(repo) == []
    assert repo.project.validate().findings == []


def test_a_successor_contradicts_nothing(repo):
    older = repo.project.new(RULE, **ASKS)
    assert repo.project.new(OPPOSITE, **BANS, supersedes=[older.id]).warnings == []


def test_a_batch_is_compared_within_itself_and_a_trigger_from_either_side(repo):
    ban = {"title": "No wall clock", "kind": "constraint", "triggers": ["text:datetime.now()"]}
    use = {"title": "Name partitions by day", "instead": "Call `datetime.now()` in each task."}
    written = repo.project.capture([ban, use]).written
    assert all("text:datetime.now()" in one.warnings[0] for one in written)


def test_an_edit_or_a_revival_is_a_write_too(repo):
    project = repo.project
    project.new("Fetch feeds with requests", instead="`pip install requests`")
    rule = project.new("One HTTP client", kind="constraint")
    warnings = project.edit_rules(project.open_for_edit(rule.id), triggers=["package:requests"])
    assert any("contradiction" in warning for warning in warnings)
    assert project.mark(rule.id, "stale", reason="Unsure").warnings == []
    assert "contradiction" in project.mark(rule.id, "active").warnings[0]


def test_diff_and_the_merge_report_only_what_the_branch_brings(repo):
    repo.engram("init")
    repo.memory(20260101000000, "Use pnpm", **PNPM)
    repo.memory(20260101000001, "Never use pnpm", **NO_PNPM)
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.memory(20260102000000, OPPOSITE, **BANS)
    repo.commit()
    repo.git("switch", "main")
    repo.memory(20260103000000, RULE, **ASKS)
    repo.commit()

    [finding] = repo.json("diff", "main...topic")["conflicts"]
    assert finding["ids"] == [20260102000000, 20260103000000]
    assert "--keep-both" in repo.engram("diff", "main...topic").stdout
    said = repo.run("git", "merge", "--no-edit", "topic").stderr
    assert OPPOSITE in said
    assert "--keep-both" in said
    assert "pnpm" not in said


def contradicting_ids(repo):
    repo.commit()
    return [finding.ids for finding in repo.project.diff("main", "topic").conflicts]


@pytest.mark.parametrize(
    "settling",
    [
        {"kind": "change", "target": 20260101000000, "status": "stale"},
        {"kind": "change", "target": 20260101000000, "keeps": [20260101000000, 20260101000001]},
        {"supersedes": [20260101000000]},
    ],
)
def test_diff_finds_what_returns_when_a_branch_deletes_the_file_that_settled_it(repo, settling):
    repo.memory(20260101000000, "Use pnpm", **PNPM)
    repo.memory(20260101000001, "Never use pnpm", **NO_PNPM)
    settled_by = repo.memory(20260102000000, "Settled", **settling)
    repo.commit()
    repo.git("switch", "-c", "topic")
    settled_by.unlink()
    assert contradicting_ids(repo) == [(20260101000000, 20260101000001)]


def test_diff_is_silent_on_an_old_contradiction_whose_file_is_edited(repo):
    repo.memory(20260101000000, "Use pnpm", **PNPM)
    repo.memory(20260101000001, "Never use pnpm", **NO_PNPM)
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.memory(20260101000000, "Use pnpm", "It is quick.", **PNPM)
    assert contradicting_ids(repo) == []


def test_personal_and_private_memories_stay_out_of_shared_reports(repo):
    project = repo.project
    project.new(RULE, **ASKS)
    [warning] = project.new(OPPOSITE, **BANS, personal=True).warnings
    assert "--keep-both" not in warning
    assert contradictions(repo) == []
    project.new(OPPOSITE, **BANS, private=True)
    assert project.contradictions() == []
    assert OPPOSITE not in json.dumps(project.diff().to_json())


def test_the_inbox_points_out_a_draft_against_a_frozen_memory(repo):
    project = repo.project
    frozen = project.new(RULE, **ASKS, status="frozen")
    ban = Memory(OPPOSITE, triggers=("command:make wal",))
    Inbox(project.repository).add([Draft("rules", "wal", "AGENTS.md:1", ban)])

    assert f"frozen #{frozen.id}" in repo.json("inbox")[0]["warnings"][0]
    assert f"frozen #{frozen.id}" in repo.engram("inbox").stdout
    assert f"frozen #{frozen.id}" in project.accept_drafts(None).warnings()[0]


@pytest.mark.parametrize("ref", [RULE, OPPOSITE])
def test_only_a_person_lets_the_opposite_of_a_frozen_memory_stand(repo, ref):
    repo.project.new(RULE, **ASKS, status="frozen")
    repo.project.new(OPPOSITE, **BANS)
    keep_both = ("resolve", ref, "--keep-both", "--reason=Both hold.")
    assert "--unfreeze" in repo.engram(*keep_both, code=1).stderr
    assert len(contradictions(repo)) == 1

    repo.engram(*keep_both, "--unfreeze")
    assert contradictions(repo) == []
    assert {entry.status for entry in repo.project.list()} == {"frozen", "active"}


def test_a_write_and_diff_show_the_three_nearest_and_judge_none(repo):
    for number, title in enumerate(["Tests run daily", "Tests have names", "Dark mode", RULE]):
        repo.memory(20260101000000 + number, title)
    repo.memory(20260102000000, "Invoices are monthly")
    repo.commit()
    repo.git("switch", "-c", "topic")
    written = repo.json("new", OPPOSITE)
    assert len(written["nearest"]) == 3 and written["nearest"][0]["title"] == RULE
    assert written["warnings"] == [] and contradicting_ids(repo) == []
    [added] = repo.json("diff", "main...topic")["added"]
    assert added["nearest"][0]["title"] == RULE


def test_a_large_store_reports_each_pair_once(repo):
    for number in range(100):
        repo.memory(20260101000000 + number, f"Build s{number}", instead=f"`make s{number}x`")
        repo.memory(20260102000000 + number, f"No s{number}", triggers=[f"command:make s{number}x"])
    assert len(repo.project.contradictions()) == 100
