A, B = 20260101120000, 20260102120000


def test_only_the_successor_warns_and_briefs_until_a_branch_lacks_it(repo):
    repo.memory(A, "Deploy from laptops", "Quick.")
    repo.commit()
    repo.git("switch", "-qc", "later")
    repo.memory(B, "Never deploy from laptops", "CI does it.", supersedes=[A])
    repo.commit()
    for branch, expected in (("later", B), ("main", A)):
        repo.git("switch", "-q", branch)
        assert [m["id"] for m in repo.json("guard", "deploy from laptops")["matches"]] == [expected]
        assert [i["id"] for s in repo.json("resume")["sections"] for i in s["items"]] == [expected]
    assert " ago)" in repo.engram("search", "deploy").stdout
