import pytest

A = 20260101120000


@pytest.fixture
def branch(repo):
    """A branch off a main that has a frozen rule."""
    repo.memory(A, "Money is whole cents", triggers=["text:Real("], instead="Use Cents")
    repo.project.freeze(A)
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo
