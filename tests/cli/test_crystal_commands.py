A, B = 20260101120000, 20260102120000


def test_the_crystal_engrams_command_lines_and_keys(repo):
    repo.engram("init")
    repo.memory(A, "Chose Postgres", "Body " * 50, author="dev-a", topics=["Storage"], slug="pg")
    path = repo.engram("new", "Chose SQLite", "--topics", "a,b", "--supersedes", A).stdout.strip()
    assert "**Decision:**\n\n**Why:**\n\n**Rejected:**\n" in (repo.root / path).read_text()
    [hit] = repo.json("search", "postgres", "--topic", "storage", "--limit", "1", "--all")
    assert (hit["id"], hit["topics"], hit["snippet"]) == (A, ["storage"], "Body " * 32 + "...")
    assert isinstance(hit["score"], float)
    [newest] = repo.json("recent", "--topic", "a", "--limit", "5")
    expected = {
        "id": A,
        "slug": "pg",
        "author": "dev-a",
        "supersedes": [],
        "superseded_by": newest["id"],
        "file_path": f".agents/memories/{A}_pg.md",
        "applied_at": "2026-01-01T12:00:00Z",
    }
    assert repo.json("show", A).items() >= expected.items()
    assert repo.json("show", newest["id"])["author"] is None
    assert repo.engram("version").stdout.startswith("engram 0.")
