import pytest

from engram_py import EngramError
from tests.cli.ids import A, B, D


def test_accepted_memories_may_share_a_rival_but_not_be_rivals(store):
    store.memory(D, "Neither", conflicts_with=[A, B])
    with pytest.raises(EngramError, match="both accept and reject"):
        store.project.resolve([A, D], "accept", reason="So")
    store.json("resolve", A, B, "--accept", "--reason=So")
    assert len(store.project.changes_to(D)) == 1
    assert store.project.validate().findings == []
