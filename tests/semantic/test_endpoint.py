import json

import pytest

from engram_py.semantic import endpoint as client
from engram_py.semantic.settings import DEFAULT_MODEL, Settings
from tests.support.payloads import payload

A, B, C = 20260101120000, 20260102120000, 20260103120000


def configure(repo, endpoint, **settings):
    embedder = {"url": endpoint.url, "model": "one"} | settings
    repo.write(".agents/engram.yml", f"embedder: {json.dumps(embedder)}\n")


def embedded(endpoint):
    """The texts sent since the last call."""
    texts = [text for request in endpoint.requests for text in request["input"]]
    endpoint.requests.clear()
    return texts


@pytest.fixture
def store(repo, endpoint):
    configure(repo, endpoint)
    repo.memory(A, "Lease a car", "It is cheaper.")
    repo.memory(B, "No dog in the office")
    repo.commit()
    return repo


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


def error(status, **fields):
    return status, {"error": {"message": "It went wrong", "param": None, **fields}}


@pytest.mark.parametrize(
    ("faults", "said"),
    [
        ([error(401)], "401: It went wrong"),
        ([(404, {"error": "no such model"})], "no such model"),
        ([error(429, type="insufficient_quota")], "insufficient_quota"),
        ([error(503)] * 3, "503"),
        ([(302, {})], "302"),
        ([(200, b"<html>")], "one vector for each"),
        ([(200, {"data": []})], "one vector for each"),
        ([(200, b'{"data": [{"index": 0, "embedding": [NaN]}]}')], "one vector for each"),
        (["hang"], "did not answer"),
    ],
)
def test_a_bad_endpoint_gives_one_warning_and_keyword_results(
    store, endpoint, monkeypatch, faults, said
):
    monkeypatch.setattr(client, "_FIRST_SECONDS", 0 if faults == ["hang"] else 30)
    endpoint.faults = list(faults)
    project = store.project
    assert [entry.title for entry in project.search("lease")] == ["Lease a car"]
    [warning] = project.warnings
    assert said in warning.message and len(endpoint.requests) == len(faults)


def test_a_passing_fault_is_retried(store, endpoint):
    endpoint.faults = [error(429, code="rate_limit_exceeded"), error(500)]
    assert [entry.title for entry in store.project.search("hound")] == ["No dog in the office"]


def test_a_dead_endpoint_fails_nothing_and_doctor_says_why(store, endpoint):
    endpoint.shutdown()
    endpoint.server_close()
    assert store.engram("sync").stderr.count("keywords only") == 1
    assert "did not answer" in store.engram("doctor").stdout


def test_a_damaged_vector_file_is_replaced(store):
    store.write(".git/engram/vectors.db", "garbage" * 1000)
    assert store.search("lease") == store.search("vehicle") == ["Lease a car"]


def test_a_key_is_sent_only_after_trust_and_again_after_each_change(store, endpoint, monkeypatch):
    monkeypatch.setenv("MY_KEY", "value")
    configure(store, endpoint, api_key_env="MY_KEY")
    assert "engram trust" in store.engram("search", "vehicle").stderr and endpoint.requests == []
    assert "$MY_KEY" in store.engram("trust").stdout
    assert store.search("vehicle") == ["Lease a car"]
    assert endpoint.requests[0]["key"] == "Bearer value"
    configure(store, endpoint, api_key_env="MY_KEY", url=endpoint.url + "?other")
    assert store.search("vehicle") == []
    configure(store, endpoint, api_key_env="MY_KEY")
    store.engram("trust", "--revoke")
    assert store.search("vehicle") == []


@pytest.mark.parametrize(
    ("url", "model", "needs_trust"),
    [
        ("http://localhost:11434/v1", "any", False),
        ("http://[::1]/v1", "any", False),
        ("", DEFAULT_MODEL, False),
        ("", "someone/else", True),
        ("https://api.example.com/v1", "any", True),
        ("http://localhost.example.com/v1", "any", True),
        ("http://example.com\\@localhost/v1", "any", True),
        ("http://[bad", "any", True),
    ],
)
def test_what_needs_trust(url, model, needs_trust):
    """No request is made here."""
    assert Settings(url, model, "").needs_trust == needs_trust
