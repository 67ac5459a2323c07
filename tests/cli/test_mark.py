from tests.cli.ids import A, B, C, D


def test_several_are_changed_in_one_commit_or_not_at_all(store):
    store.memory(D, "Locked", status="frozen")
    store.commit()
    for words in (
        ["mark", A, D, "stale", "--reason=So"],
        ["mark", A, "kafka", "--expires=2099-01-01"],
        ["resolve", A, "absent", "--close", "--reason=So"],
        ["forget", A, D],
    ):
        store.engram(*words, code=1)
        assert store.is_clean()
    marked = store.json("mark", "0001", "Kafka", A, "stale", "--reason=So", "--commit")
    assert [(m["target"]["id"], m["target"]["status"]) for m in marked] == [
        (A, "stale"),
        (B, "stale"),
    ]
    assert len(store.git("diff", "--name-only", "HEAD~").split()) == 2
    assert [len(one["removed"]) for one in store.json("forget", A, B)] == [2, 2]
    assert store.json("forget", C)["id"] == C
