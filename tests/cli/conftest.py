import pytest

from tests.cli.ids import A, B, C


@pytest.fixture
def store(repo):
    repo.memory(A, "Redis", author="Ann Lee", agent="claude-code")
    repo.memory(B, "Kafka", author="Joanna", agent="human")
    repo.memory(C, "Backups", kind="verification", outcome="open")
    return repo
