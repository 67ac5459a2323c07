A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


def test_why_lists_what_is_known_about_a_file(repo):
    repo.write("src/pool.py", "")
    repo.memory(A, "Small pool", paths=["src/"])
    repo.memory(B, "Elsewhere, see pool.py", paths=["lib/pool.py"])
    assert [event["id"] for event in repo.json("why", "pool.py", cwd="src")] == [A]
    assert repo.json("why", "other/file.py") == []
