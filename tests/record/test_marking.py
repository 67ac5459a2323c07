import pytest

from engram_py import EngramError
from tests.record.helpers import statuses

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


@pytest.mark.parametrize(
    ("ref", "status", "options", "complaint"),
    [
        (B, "stale", {}, "needs a reason"),
        (B, "active", {}, "change nothing"),
        (A, "stale", {"reason": "x"}, "change nothing"),
        (A, "frozen", {}, "change nothing"),
        (B, "expired", {"reason": "x"}, "not a known status"),
        (B, "", {"unfreeze": True, "expires": "2999-01-01"}, "needs a status"),
        (B, "", {}, "nothing to change"),
    ],
)
def test_a_mark_that_cannot_work_is_refused(rivals, ref, status, options, complaint):
    with pytest.raises(EngramError, match=complaint):
        rivals.project.mark(ref, status, **options)
    assert len(rivals.files()) == 3


def test_an_expired_memory_is_renewed_by_a_change(repo):
    repo.memory(A, "Pin it", expires="2020-01-01")
    assert statuses(repo) == {A: "expired"}
    assert repo.json("mark", A, "--expires=2999-01-01")["target"]["status"] == "active"


def test_overriding_a_freeze_takes_a_second_deliberate_step(repo):
    repo.memory(A, "Codes are 7 characters")
    repo.engram("freeze", "7 characters")
    parked = repo.engram("new", "Codes are 8 characters", "--supersedes", A)
    assert "is parked" in parked.stderr
    for words in (
        ["mark", A, "stale", "--reason=x"],
        ["resolve", A, "--close", "--reason=x"],
        ["resolve", "8 characters", "--accept", "--reason=x"],
        ["forget", A],
        ["forget", repo.project.changes_to(A)[0].entry.id],
        ["edit", A],
    ):
        assert "--unfreeze" in repo.engram(*words, code=1).stderr
    repo.engram("resolve", "8 characters", "--accept", "--unfreeze", "--reason=Ran out.")
    assert list(statuses(repo).values()) == ["active", "superseded"]


def test_freezing_the_loser_does_not_bring_it_back(rivals):
    assert (
        "(Rejected: Redirect with 308)"
        in rivals.engram("resolve", B, "--accept", "--reason=x").stdout
    )
    assert "back in force" in rivals.engram("freeze", C, code=1).stderr
    assert "no trigger" in rivals.engram("freeze", B).stderr


def test_a_mark_settles_changes_that_disagree(repo):
    repo.memory(A, "Rule")
    repo.memory(B, "Stale", kind="change", target=A, status="stale")
    repo.memory(C, "Rejected", kind="change", target=A, status="rejected")
    assert "disagree on its status" in str(repo.project.resume())
    repo.project.mark(A, "active")
    assert (statuses(repo), repo.project.validate().findings) == ({A: "active"}, [])


def test_unfreezing_says_when_it_lets_a_parked_memory_in(repo):
    repo.memory(A, "Rule", status="frozen")
    repo.memory(B, "Challenger", supersedes=[A])
    [warning] = repo.project.mark(A, "active", unfreeze=True, reason="Once.").warnings
    assert f"resolve {B} --reject" in warning
    assert "#" in repo.engram("forget", str(B)[6:10], code=1).stderr


def test_freezing_does_not_revive_a_retired_memory(repo):
    repo.memory(A, "Use Kafka", status="deprecated")
    assert "back in force" in repo.engram("freeze", "Kafka", code=1).stderr
