"""Reading other branches, with pygit2 and with the git behind it."""

import sys

import pytest

from engram_py import EngramError
from tests.support.repo import Repo, git_version

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


@pytest.fixture(params=["pygit2", "no pygit2", "--object-format=sha256", "--ref-format=reftable"])
def branches(request, tmp_path, monkeypatch):
    if "reftable" in request.param and git_version() < (2, 45):
        pytest.skip("needs git 2.45 or later")
    if request.param == "no pygit2":
        monkeypatch.setitem(sys.modules, "pygit2", None)
    repo = Repo.create(tmp_path / "repo", *[request.param] * request.param.startswith("--"))
    repo.memory(A, "Queue in a table")
    repo.commit()
    repo.git("switch", "-qc", "abandoned")
    repo.memory(B, "Queue in memory", supersedes=[A])
    repo.memory(C, "Queue lost jobs", kind="attempt", supersedes=[B])
    repo.memory(D, "Frozen", kind="change", target=C, status="frozen")
    repo.commit()
    repo.git("update-ref", "refs/remotes/origin/abandoned", "HEAD")
    repo.git("switch", "-q", "main")
    return repo


def test_ref_reads_another_branch_and_leaves_this_one_alone(branches):
    project = branches.project
    assert [e.id for e in project.search("queue", revision="abandoned")] == [C]
    assert [e.id for e in project.list(revision="abandoned", include_hidden=True)] == [C, B, A]
    assert project.show(A, revision="abandoned").status == "superseded"
    assert [(e.id, e.status) for e in project.search("queue")] == [(A, "active")]
    assert branches.is_clean()
    with pytest.raises(EngramError, match="knows no commit"):
        project.list(revision="absent")


def test_all_branches_labels_each_result_and_gives_it_its_own_branchs_status(branches):
    private = branches.project.new("Queue notes", private=True).id
    found = branches.project.search("queue", all_branches=True)
    assert {e.id: (e.status, e.branches) for e in found} == {
        A: ("active", ("main",)),
        C: ("frozen", ("abandoned", "origin/abandoned")),
        private: ("active", ("main",)),
    }
    assert (
        "on abandoned, origin/abandoned"
        in branches.engram("search", "lost", "--all-branches").stdout
    )


def test_import_brings_a_memory_over_so_that_the_branch_still_merges(branches):
    assert len(branches.json("import", "--ref=abandoned", "--dry-run")["added"]) == 3
    assert branches.is_clean()
    assert [e.id for e in branches.project.import_from("abandoned", ["lost jobs"]).added] == [C, D]
    assert branches.project.show(C).status == "frozen"
    assert branches.project.import_from("abandoned", [C]).added == []
    branches.commit()
    branches.git("merge", "-q", "--no-edit", "abandoned")
    assert branches.project.validate().findings == []
