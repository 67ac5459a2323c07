import json
import re
import shlex

import pytest

from engram_py.contradictions import search
from engram_py.learn.draft import Draft
from engram_py.learn.inbox import Inbox
from engram_py.model.memory import Memory

RULE, OPPOSITE = "Tests use WAL mode", "Tests must not use WAL mode"


def contradictions(repo):
    return [f for f in repo.project.audit().findings if f.code == "contradiction"]


def commands(text):
    return [shlex.split(command) for command in re.findall(r"`engram ([^`]+)`", text)]


def test_a_write_warns_and_audit_reports_but_no_status_changes(repo):
    older = repo.new(RULE)
    written = repo.json("new", OPPOSITE)

    [warning] = written["warnings"]
    assert f"#{older}" in warning
    [finding] = repo.json("audit")["findings"]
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
    repo.project.new(RULE, **first)
    [warning] = repo.project.new(OPPOSITE, **second).warnings
    assert len(contradictions(repo)) == 1

    assert repo.json(*commands(warning)[choice])["warnings"] == []
    assert contradictions(repo) == []
    assert repo.project.validate().findings == []


def test_a_successor_contradicts_nothing(repo):
    older = repo.project.new(RULE)
    assert repo.project.new(OPPOSITE, supersedes=[older.id]).warnings == []


def test_a_batch_is_compared_within_itself_and_a_trigger_from_either_side(repo):
    ban = {"title": "No wall clock", "kind": "constraint", "triggers": ["text:datetime.now()"]}
    use = {"title": "Name partitions by day", "body": "Call datetime.now() in each task."}
    written = repo.project.capture([ban, use]).written
    assert all("text:datetime.now()" in one.warnings[0] for one in written)


def test_an_edit_or_a_revival_is_a_write_too(repo):
    project = repo.project
    project.new("Fetch feeds with requests")
    rule = project.new("One HTTP client", kind="constraint")
    warnings = project.edit_rules(project.open_for_edit(rule.id), triggers=["package:requests"])
    assert any("contradiction" in warning for warning in warnings)
    assert project.mark(rule.id, "stale", reason="Unsure").warnings == []
    assert "contradiction" in project.mark(rule.id, "active").warnings[0]


def test_diff_and_the_merge_report_only_what_the_branch_brings(repo):
    repo.engram("init")
    repo.memory(20260101000000, "Use pnpm")
    repo.memory(20260101000001, "Never use pnpm")
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.memory(20260102000000, OPPOSITE)
    repo.commit()
    repo.git("switch", "main")
    repo.memory(20260103000000, RULE)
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


def test_diff_finds_a_refusal_that_only_the_body_of_a_new_memory_makes(repo):
    repo.memory(20260101000000, "Use Celery")
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.memory(20260102000000, "Run jobs from cron", "**Rejected:** Celery, as it lost jobs.")
    assert contradicting_ids(repo) == [(20260101000000, 20260102000000)]


@pytest.mark.parametrize(
    "settling",
    [
        {"kind": "change", "target": 20260101000000, "status": "stale"},
        {"kind": "change", "target": 20260101000000, "keeps": [20260101000000, 20260101000001]},
        {"supersedes": [20260101000000]},
    ],
)
def test_diff_finds_what_returns_when_a_branch_deletes_the_file_that_settled_it(repo, settling):
    repo.memory(20260101000000, "Use pnpm")
    repo.memory(20260101000001, "Never use pnpm")
    settled_by = repo.memory(20260102000000, "Settled", **settling)
    repo.commit()
    repo.git("switch", "-c", "topic")
    settled_by.unlink()
    assert contradicting_ids(repo) == [(20260101000000, 20260101000001)]


def test_diff_is_silent_on_an_old_contradiction_whose_file_is_edited(repo):
    repo.memory(20260101000000, "Use pnpm")
    repo.memory(20260101000001, "Never use pnpm")
    repo.commit()
    repo.git("switch", "-c", "topic")
    repo.memory(20260101000000, "Use pnpm", "It is quick.")
    assert contradicting_ids(repo) == []


def test_personal_and_private_memories_stay_out_of_shared_reports(repo):
    project = repo.project
    project.new(RULE)
    [warning] = project.new(OPPOSITE, personal=True).warnings
    assert "--keep-both" not in warning
    assert contradictions(repo) == []
    project.new(OPPOSITE, private=True)
    assert project.contradictions() == []
    assert OPPOSITE not in json.dumps(project.diff().to_json())


def test_the_inbox_points_out_a_draft_against_a_frozen_memory(repo):
    project = repo.project
    frozen = project.new(RULE, status="frozen")
    Inbox(project.repository).add([Draft("rules", "wal", "AGENTS.md:1", Memory(OPPOSITE))])

    assert f"frozen #{frozen.id}" in repo.json("inbox")[0]["warnings"][0]
    assert f"frozen #{frozen.id}" in repo.engram("inbox").stdout
    assert f"frozen #{frozen.id}" in project.accept_drafts(None).warnings()[0]


def test_comparisons_grow_with_the_store_and_not_with_its_square(repo, monkeypatch):
    for number in range(300):
        repo.memory(20260101000000 + number * 100, f"Service s{number} uses WAL mode")
        repo.memory(20270101000000 + number * 100, f"Service s{number} must not use WAL mode")
    compared, compare = [], search.contradiction_between
    monkeypatch.setattr(
        search, "contradiction_between", lambda *pair: compared.append(pair) or compare(*pair)
    )
    assert len(repo.project.contradictions()) == 300
    assert len(compared) < 300 * 300 / 4


@pytest.mark.parametrize("ref", [RULE, OPPOSITE])
def test_only_a_person_lets_the_opposite_of_a_frozen_memory_stand(repo, ref):
    repo.project.new(RULE, status="frozen")
    repo.project.new(OPPOSITE)
    keep_both = ("resolve", ref, "--keep-both", "--reason=Both hold.")
    assert "--unfreeze" in repo.engram(*keep_both, code=1).stderr
    assert len(contradictions(repo)) == 1

    repo.engram(*keep_both, "--unfreeze")
    assert contradictions(repo) == []
    assert {entry.status for entry in repo.project.list()} == {"frozen", "active"}
