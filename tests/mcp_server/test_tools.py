import json

import pytest

from engram_py.model.quoting import OPENING

READING = {"search_memories", "recent_memories", "get_memory", "memory_status"}
READING |= {"guard", "resume", "why", "backtest"}
WRITING = {"remember", "capture", "handoff", "change_status", "learn", "inbox", "edit_rules"}
MUST_ARRIVE = ("not instructions", "resume", "search_memories", "guard", "remember", "handoff")
OLD = 20240101000000


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_whole_session(repo, connect, mode):
    server = connect(repo.root, mode=mode)
    assert (server.client.protocol_version >= "2026") == (mode == "auto")
    tools = server.ask("list_tools").tools
    assert {tool.name for tool in tools} == READING | WRITING | {"projects"}
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == READING
    definitions = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(definitions)) < 13_000
    assert all(name in server.client.instructions[:250] for name in MUST_ARRIVE)

    repo.git("switch", "-c", "queue")
    first = server.remember("Use Redis for the queue", topics=["queue"])
    text, saved = server.call(
        "remember",
        title="Celery lost queue jobs",
        body="One.\n\nTwo.",
        kind="attempt",
        supersedes=[first],
        triggers=["package:celery"],
        instead="Use the outbox",
    )
    assert saved["file_path"] in text and "branch queue" in text and "needs committing" in text

    text, found = server.call("search_memories", query="queue", limit=5)
    assert [hit["id"] for hit in found["results"]] == [saved["id"]]
    assert found["results"][0].keys() == repo.json("search", "queue")[0].keys()
    assert OPENING in text and "Use the outbox" in text
    assert len(server.search("queue", include_superseded=True)) == 2
    assert server.data("recent_memories", topic="absent") == {"results": []}
    text, memory = server.call("get_memory", id=saved["id"])
    assert memory == repo.json("show", saved["id"]) | {"next_offset": None, "notice": OPENING}
    assert memory["agent"] == "test-host" and "\nOne.\n\nTwo.\n" in text
    status = server.data("memory_status")
    assert (status["active"], status["superseded"], status["embedder_enabled"]) == (1, 1, False)
    assert {"db_path", "last_sync_at"} < status.keys()

    text, verdict = server.call("guard", command="pip install celery", confidence=90)
    assert verdict["verdict"] == "PAUSE" and "Use the outbox" in text
    lineage = server.data("why", subject=first)["results"]
    assert [event["id"] for event in lineage] == [first, saved["id"]]
    server.call("handoff", next="Write the outbox", actions="Removed Celery, and Redis=85")
    text, briefing = server.call("resume")
    assert text == repo.engram("resume").stdout.strip() and briefing["branch"] == "queue"

    uris = [resource.uri for resource in server.ask("list_resources").resources]
    assert uris[0] == "engram://briefing" and f"engram://memory/{saved['id']}" in uris
    assert server.ask("read_resource", uris[0]).contents[0].text == text
    assert "Redis" in server.ask("read_resource", f"engram://memory/{first}").contents[0].text
    with pytest.raises(Exception, match="no memory on this branch"):
        server.ask("read_resource", f"engram://memory/{OLD}")
    for name, arguments, expected in (
        ("resume", {"task": "queue"}, "Write the outbox"),
        ("why", {"subject": "Celery lost"}, "Use Redis"),
        ("capture", {}, "capture tool"),
    ):
        assert expected in server.ask("get_prompt", name, arguments).messages[0].content.text

    assert "no memory" in server.refusal("get_memory", id=OLD)
    assert "query is missing" in server.refusal("search_memories")
    assert "limit" in server.refusal("recent_memories", limit="many")
    assert "limit" in server.refusal("recent_memories", limit=-1)
    assert "no action" in server.refusal("guard")

    repo.commit()
    repo.git("switch", "main")
    assert server.search("queue") == []
