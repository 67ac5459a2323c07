A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


def test_forget_takes_the_changes_and_names_what_revives_and_what_git_keeps(repo):
    repo.memory(A, "Old")
    repo.memory(B, "New", supersedes=[A])
    repo.project.mark(B, "disputed", reason="Hm.")
    repo.commit()
    said = repo.engram("forget", B).stdout
    assert list(repo.files()) == [f"{A}_memory.md"]
    assert '"Old" is active again' in said
    assert "New" in repo.git(*said.rpartition(": git ")[2].split())
