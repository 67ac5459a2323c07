OLD = 20240101000000


def test_the_structure_says_the_safe_way_as_the_text_does(repo, connect):
    repo.memory(OLD, "No Celery", instead="Use cron", retry_unless="it acks")
    server = connect(repo.root)
    for tool, arguments in (("search_memories", {"query": "celery"}), ("why", {"subject": OLD})):
        [found] = server.data(tool, **arguments)["results"]
        assert (found["instead"], found["retry_unless"]) == ("Use cron", "it acks")
