"""Two people record, supersede, freeze and hand off apart, then bring it together."""

import pytest

READS = (["resume"], ["list"], ["search", "redirect"], ["guard", "x"], ["log"], ["review"])


def read_everything(repo):
    for words in READS:
        repo.engram(*words)
        assert repo.is_clean(), words


@pytest.mark.parametrize("joining", ["merge", "rebase"])
def test_git_sees_no_conflict_and_engram_reports_each_real_one(repo, tmp_path, joining):
    redirect = repo.project.new("Redirect with 301").id
    codes = repo.project.new("Codes are 7 characters", kind="constraint").id
    repo.commit()
    ours, theirs = repo.clone(tmp_path / "ours"), repo.clone(tmp_path / "theirs")
    # People work at different moments; the same second in two clones is tested with `renumber`.
    theirs.write(".git/engram/last-id", f"29990101000000\n{redirect}\n")

    ours.engram("init")
    ours.git("switch", "-qc", "clicks")
    ours.project.new("Log in UTC")
    winner = ours.project.new("Redirect with 302", supersedes=[redirect]).id
    ours.project.freeze(codes)
    ours.project.handoff("Count the clicks")
    ours.commit()
    read_everything(ours)

    theirs.git("switch", "-qc", "methods")
    theirs.project.new("Money is cents")
    theirs.project.new("Redirect with 308", supersedes=[redirect])
    longer = theirs.project.new("Codes are 8 characters", supersedes=[codes]).id
    theirs.project.handoff("Test POST")
    theirs.commit()
    assert theirs.project.validate().findings == ours.project.validate().findings == []

    ours.git("fetch", "-q", theirs.root, "methods")
    joined = ours.run("git", joining, "FETCH_HEAD", env={"GIT_EDITOR": "true"})
    read_everything(ours)
    briefing = ours.engram("resume").stdout
    for said in (joined.stdout + joined.stderr, briefing, ours.engram("validate", code=1).stdout):
        for expected in ("with 302", "with 308", "disagree", "is parked", "engram resolve"):
            assert expected in said
    assert "Next: Count the clicks" in briefing and "Next: Test POST" in briefing

    ours.engram("resolve", winner, "--accept", "--reason=Clicks pay.", "--commit")
    ours.engram("resolve", longer, "--reject", "--reason=Printed already.", "--commit")
    assert ours.is_clean()
    theirs.git("pull", "-q", "--ff-only", ours.root, "clicks")
    assert theirs.json("validate") == {"ok": True, "findings": []}
    assert theirs.json("list", "--all") == ours.json("list", "--all")
