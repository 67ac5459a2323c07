import json

import pytest

A, B = 20260101120000, 20260102120000


def capture(repo, items, **options):
    return repo.json("capture", stdin=json.dumps(items), **options)


def test_a_batch_is_reconciled_as_a_whole(repo):
    repo.memory(A, "Use cron", "Simple.")
    repo.memory(B, "No cloud queues", status="frozen")
    batch = [
        {"title": "use cron", "body": "Simple."},
        {"title": "Use a timer", "supersedes": [A], "tags": "ops, jobs"},
        {"title": "Use a scheduler", "supersedes": "Use a timer"},
        {"title": "Use SQS", "conflicts_with": B},
        {"title": "Use SQS", "conflicts_with": [B]},
    ]
    done = capture(repo, batch)
    assert [(e.title, e.status) for e in repo.project.list()] == [
        ("Use SQS", "needs_review"),
        ("Use a scheduler", "active"),
        ("No cloud queues", "frozen"),
    ]
    assert done["parked"] == [done["written"][2]["id"]]
    assert [duplicate["id"] for duplicate in done["duplicates"]] == [A, *done["parked"]]
    assert capture(repo, batch)["written"] == []


@pytest.mark.parametrize(
    "stdin",
    [
        '[{"title": "Fine"}, {"body": "No title"}]',
        '[{"title": "Fine"}, {"title": "T", "supersedes": ["absent"]}]',
        '[{"title": "Fine"}, {"title": "T", "kind": "change", "unfreeze": true}]',
        '[{"title": "Fine"}, {"title": {"a": 1}}]',
        '[{"title": "Fine"}, 7]',
        '{"title": "Not an array"}',
        "[{",
        "",
    ],
)
def test_nothing_is_written_if_the_batch_is_invalid(repo, stdin):
    assert "hint:" in repo.engram("capture", stdin=stdin, code=1).stderr
    assert repo.is_clean()


def test_repeats_and_recalled_text_are_pointed_out_and_nothing_is_overwritten(repo):
    saved = [repo.project.new("Pin the compiler version", body="Builds broke.") for _ in range(3)]
    assert [len(recorded.similar) for recorded in saved] == [0, 1, 2]
    assert len(repo.project.new("Notes", body=str(repo.project.resume())).similar) == 3
    assert repo.project.new("Pin the office map to the wall").similar == []
    assert len(repo.files()) == 5


def test_a_fault_that_comes_back_is_recorded_again(repo):
    for outcome in ("open", "fixed", "open"):
        capture(repo, [{"title": "Flaky", "kind": "verification", "outcome": outcome}])
    assert [entry.memory.outcome for entry in repo.project.list()] == ["open"]


def test_a_bad_private_flag_is_called_by_its_own_name(repo):
    refused = repo.engram("capture", stdin='[{"title": "T", "private": "maybe"}]', code=1)
    assert "private cannot be 'maybe'" in refused.stderr and repo.files() == {}
