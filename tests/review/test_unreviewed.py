A, B, C = 20260101120000, 20260102120000, 20260103120000


def test_review_shows_what_happened_since_the_last_accept(repo):
    repo.memory(A, "Marked")
    repo.memory(B, "Edited")
    gone = repo.memory(C, "Removed")
    assert len(repo.json("review", "--accept")["added"]) == 3
    assert repo.engram("review").stdout == "Nothing to review.\n"
    repo.project.mark(A, "stale", reason="Moved on.")
    repo.memory(B, "Edited", "By hand.")
    gone.unlink()
    repo.project.new("Appeared")
    found = repo.json("review")
    assert {key: [item["title"] for item in items] for key, items in found.items()} == {
        "added": ["Appeared"],
        "changed": ["Marked"],
        "edited": ["Edited"],
        "removed": ["Removed"],
    }
    assert "active -> stale. Moved on." in repo.engram("review").stdout
