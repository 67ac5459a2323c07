import json

import pytest

from tests.support.embedding import A, C, configure, embedded
from tests.support.payloads import payload


def test_a_memory_is_found_by_meaning_alone_and_filters_still_hold(store, endpoint):
    assert store.search("vehicle") == ["Lease a car"]
    assert store.search("vehicle", "--kind=trap") == store.search('"vehicle"') == []
    configure(store, endpoint, fusion="rrf")
    [entry] = store.project.search("car")
    assert entry.score == pytest.approx(-2 / 61, abs=1e-6)


def test_only_new_content_is_embedded_and_nothing_is_served_stale(store, endpoint):
    store.project.sync()
    assert len(endpoint.requests) == 1 and len(embedded(endpoint)) == 2
    store.git("switch", "-qc", "other")
    store.memory(A, "Buy tea")
    store.commit()
    assert store.project.search("vehicle") == []
    assert embedded(endpoint) == ["vehicle", "Buy tea."]
    for branch in ("main", "other"):
        store.git("switch", "-q", branch)
        store.project.sync(rebuild=True)
    assert embedded(endpoint) == []
    configure(store, endpoint, model="two")
    store.project.sync()
    assert len(embedded(endpoint)) == 2
    endpoint.padding = 3
    assert [entry.title for entry in store.project.search("drink")] == ["Buy tea"]


def test_embedding_is_batched_shows_progress_and_resumes(store, endpoint):
    for n in range(100):
        store.memory(C + n, f"Note {n}")
    endpoint.faults = [None, None, (401, {})]
    assert "Embedding 102 memories" in store.engram("sync").stderr
    assert [len(request["input"]) for request in endpoint.requests] == [32, 32, 32]
    embedded(endpoint)
    store.project.sync()
    assert len(embedded(endpoint)) == 102 - 64


def test_hooks_never_embed(store, endpoint):
    store.engram("init")
    store.git("switch", "-qc", "other")
    sent = json.dumps(payload("claude-code", "PreToolUse.shell", store))
    store.engram("agent-hook", "pre-tool", stdin=sent)
    assert endpoint.requests == []


def test_a_damaged_vector_file_is_replaced(store):
    store.write(".git/engram/vectors.db", "garbage" * 1000)
    assert store.search("lease") == store.search("vehicle") == ["Lease a car"]
