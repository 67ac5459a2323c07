OLD = 20240101000000


def test_older_memories_get_rules_unless_frozen(repo, connect):
    repo.memory(OLD, "No Celery", "It lost jobs.", instead="Use cron", retry_unless="it acks")
    repo.memory(OLD + 1, "Locked", status="frozen")
    repo.memory(OLD + 2, "Has rules", triggers=["command:make x"])
    server = connect(repo.root)
    [lacking] = server.data("edit_rules")["results"]
    assert (lacking["id"], lacking["body"]) == (OLD, "It lost jobs.")

    assert server.data("edit_rules", id=OLD, triggers="package:rq", against="Add a queue")[
        "changed"
    ]
    assert repo.project.show(OLD).memory.against == ("Add a queue",)
    assert server.data("guard", command="pip install rq")["verdict"] == "PAUSE"
    assert server.data("edit_rules")["total"] == 0

    before = repo.files()
    assert "Ask the user" in server.refusal("edit_rules", id=OLD + 1, fine=["Anything"])
    assert "id is missing" in server.refusal("edit_rules", fine=["Anything"])
    assert repo.files() == before
