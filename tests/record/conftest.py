import pytest

A, B, C = 20260101120000, 20260102120000, 20260103120000


@pytest.fixture
def rivals(repo):
    repo.memory(A, "Redirect with 301", "**Why:** Cacheable.")
    repo.memory(
        B, "Redirect with 302", "**Why:** Counts clicks.\n\n**Rejected:** 307.", supersedes=[A]
    )
    repo.memory(C, "Redirect with 308", supersedes=[A])
    return repo
