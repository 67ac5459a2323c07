"""What a write follows on from, whoever else is writing and whatever their clocks say."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from engram_py.model.memory import OUTCOMES
from tests.support.clock import clock_ahead

WRONG = [timedelta(hours=-1), timedelta(hours=1)]


def test_parallel_writers_supersede_each_other_and_all_commit(repo):
    repo.project.verify("Build", "open", commit=True)
    commands = [("verify", "Build", f"--outcome={outcome}") for outcome in OUTCOMES[:4]]
    commands += [("handoff", f"--next=Step {n}") for n in range(3)]
    with ThreadPoolExecutor(len(commands)) as pool:
        replies = list(pool.map(lambda words: repo.json(*words, "--commit"), commands))
    assert all(reply["committed"] for reply in replies) and repo.is_clean()
    assert sorted(entry.kind for entry in repo.project.list()) == ["handoff", "verification"]
    assert repo.project.validate().findings == []


def test_checks_in_one_batch_follow_on_from_each_other(repo):
    repo.project.verify("Build", "fixed")
    outcomes = ("open", "regressed", "fixed", "fixed")
    done = repo.project.capture(
        [{"title": "Build", "kind": "verification", "outcome": outcome} for outcome in outcomes]
    )
    assert [entry.id for entry in repo.project.list()] == [done.written[2].id]
    assert len(done.duplicates) == 1


@pytest.fixture
def parked(repo):
    repo.project.new("Use MySQL", status="frozen")
    return repo.project.new("Use Postgres", supersedes=["Use MySQL"]).id


def release(repo, parked):
    repo.project.resolve(parked, "accept", reason="Agreed.", unfreeze=True)


@pytest.mark.parametrize("offset", WRONG)
def test_a_successor_of_a_released_memory_is_ordinary(repo, parked, offset):
    with clock_ahead(offset):
        release(repo, parked)
    with clock_ahead(-offset):
        successor = repo.project.new("Use 17", supersedes=[parked])
    assert successor.entry.status == "active"


@pytest.mark.parametrize("memory_id", [20200101000000, 29990101000000])
def test_a_release_leaves_parked_what_was_parked_before_it(repo, parked, memory_id):
    repo.memory(memory_id, "Written by hand", supersedes=[parked])
    release(repo, parked)
    assert repo.project.show(memory_id).status == "needs_review"


@pytest.mark.parametrize("offset", WRONG)
def test_a_release_does_not_approve_what_another_branch_parked(repo, parked, offset):
    repo.commit()
    repo.git("switch", "-qc", "other")
    with clock_ahead(offset):
        successor = repo.project.new("Use 17", supersedes=[parked], commit=True)
    repo.git("switch", "-q", "main")
    release(repo, parked)
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "other")
    assert repo.project.show(successor.id).status == "needs_review"
    repo.project.renumber(successor.file_path)
    assert repo.project.show("Use 17").status == "needs_review"
