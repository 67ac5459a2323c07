from tests.cli.ids import A, B, C


def test_what_is_forgotten_together_revives_only_the_rest(repo):
    repo.memory(A, "First")
    repo.memory(B, "Second", supersedes=[A])
    repo.memory(C, "Third", supersedes=[B])
    assert [e.id for one in repo.project.forget([C, B]) for e in one.revived] == [A]
