"""The answers that engram works out from what git prints."""

from tests.support.repo import ENGRAM

A, B = 20260101120000, 20260102120000


def test_a_handoff_lists_the_commits_as_they_were_written(repo, is_awkward):
    repo.commit("Größe geändert")
    assert ("Good signature" in repo.git("log", "-1", "--format=%h")) == is_awkward
    text = (repo.root / repo.json("handoff", "--next", "Carry on")["file_path"]).read_text("utf-8")
    assert f"{repo.git('rev-parse', 'HEAD')[:7]} Größe geändert" in text
    assert "signature" not in text


def test_citations_and_paths_follow_a_rename(repo):
    for name in ("pay", "tax"):
        repo.write(f"src/{name}.py", "".join(f"{name}_{n} = {n}\n" for n in range(20)))
    repo.engram("new", "Pay in cents", "--evidence", "file:src/pay.py:2", "--paths", "src/tax.py")
    repo.commit()
    for old, new in (("pay", "billing"), ("tax", "duty")):
        repo.git("mv", f"src/{old}.py", f"src/{new}.py")
        repo.write(f"src/{new}.py", (repo.root / f"src/{new}.py").read_text() + "more = 1\n")
    repo.commit()
    assert "src/billing.py:2" in repo.engram("show", "Pay in cents").stdout
    [finding] = repo.json("audit")["findings"]
    assert "renamed to src/duty.py" in finding["message"]


def test_a_saved_briefing_goes_stale(repo):
    repo.memory(A, "Log in UTC")
    repo.engram("resume", "--write", "BRIEFING.md")
    repo.memory(B, "Money is cents")
    assert [f["code"] for f in repo.json("validate")["findings"]] == ["stale-briefing"]


def test_diff_finds_the_default_branch_of_a_clone(repo, tmp_path):
    repo.git("branch", "-m", "dev")
    clone = repo.clone(tmp_path / "clone")
    clone.memory(A, "On dev, and not yet pushed")
    clone.commit()
    clone.git("switch", "-qc", "work")
    clone.memory(B, "On the branch")
    assert [added["id"] for added in clone.json("diff")["added"]] == [B]
    clone.git("branch", "-D", "dev")
    assert {added["id"] for added in clone.json("diff")["added"]} == {A, B}


def test_a_hook_stops_commit_all(repo):
    repo.memory(A, "No Celery", status="frozen", triggers=["package:celery"])
    repo.write("app.py", "import os\n")
    repo.commit()
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec '{ENGRAM}' check\n").chmod(0o755)
    repo.write("app.py", "import celery\n")
    assert "No Celery" in repo.run("git", "commit", "-qam", "Queue", code=1).stderr
