import sys
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from engram_py.recall.semantic import endpoint as client
from engram_py.recall.semantic.local import LocalModel
from engram_py.recall.semantic.settings import DEFAULT_MODEL, DEFAULT_REVISION
from engram_py.text.passages import passages
from tests.support.embedding import A, B, configure, embedded, error


@pytest.fixture
def store(repo, endpoint):
    configure(repo, endpoint)
    repo.memory(A, "Lease a car")
    return repo


def found(store, query):
    entries = store.project.search(query)
    assert entries.warnings == []
    return [entry.title for entry in entries]


@pytest.mark.parametrize(("most", "status"), [(32, 413), (10, 400), (1, 422)])
def test_a_server_that_limits_a_batch_embeds_everything(store, endpoint, most, status):
    endpoint.refuse = lambda texts: error(status) if len(texts) > most else None
    store.memory(B, "Long", "word " * 4500 + "dog")
    assert found(store, "hound") == ["Long"]
    assert max(len(request["input"]) for request in endpoint.requests) == 32
    assert "embedded so far: 2 of 2" in store.engram("doctor").stdout


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_passage_or_query_that_is_too_long_is_embedded_in_parts(store, endpoint, status):
    refusal = status, {"error": "the input length exceeds the context length"}
    endpoint.refuse = lambda texts: refusal if max(map(len, texts)) > 200 else None
    store.memory(B, "Long", "word " * 100 + "dog")
    assert found(store, "hound") == found(store, "so " * 100 + "hound") == ["Long"]
    assert found(store, "vehicle") == ["Lease a car"]


def test_a_passage_that_is_never_taken_costs_only_itself_and_doctor_names_it(store, endpoint):
    endpoint.refuse = lambda texts: error(500) if "odd" in "".join(texts) else None
    store.memory(B, "Mixed", "odd " * 120 + "dog")
    assert found(store, "hound") == ["Mixed"]
    embedded(endpoint)
    assert found(store, "vehicle") == ["Lease a car"] and embedded(endpoint) == ["vehicle"]
    [line] = [line for line in store.engram("doctor").stdout.split("\n") if "refused" in line]
    assert str(B) in line and str(A) not in line


def test_a_server_that_refuses_everything_blames_no_passage(store, endpoint):
    endpoint.refuse = lambda texts: error(400)
    assert "400" in store.engram("sync").stderr and len(endpoint.requests) == 2
    endpoint.refuse = lambda texts: None
    assert found(store, "vehicle") == ["Lease a car"]


def test_doctor_tries_a_batch_and_counts_what_is_embedded(store, endpoint):
    assert "embedded so far: 0 of 1" in store.engram("doctor").stdout
    endpoint.refuse = lambda texts: (200, {"data": [{"embedding": [1]}]})
    assert "one vector for each" in store.engram("doctor").stdout


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ("/v1", "/v1/embeddings"),
        ("/v1/embeddings/", "/v1/embeddings"),
        ("/embeddings/v1/", "/embeddings/v1/embeddings"),
        ("/embeddings-small?version=1", "/embeddings-small/embeddings?version=1"),
    ],
)
def test_the_path_is_appended_to_a_base_url(store, endpoint, given, asked):
    configure(store, endpoint, url=endpoint.url.removesuffix("/v1/embeddings") + given)
    store.project.sync()
    assert endpoint.requests[0]["path"] == asked


def test_a_host_name_is_not_taken_for_the_path():
    """No request is made here."""
    base = "https://embeddings.example.com/v1"
    assert client.embeddings_url(base) == f"{base}/embeddings"


@pytest.mark.parametrize(("asked", "seconds"), [("20", 20), ("7.5", 7.5), ("soon", 0.5)])
def test_retry_after_is_waited_out(store, endpoint, monkeypatch, asked, seconds):
    waits = []
    monkeypatch.setattr(client, "pause", waits.append)
    endpoint.faults, endpoint.retry_header = [error(429)], ("Retry-After", asked)
    assert found(store, "vehicle") == ["Lease a car"] and waits == [seconds]


def test_a_wait_too_long_to_keep_is_reported_and_not_cut_short(store, endpoint):
    tomorrow = formatdate(time.time() + 86400, usegmt=True)
    endpoint.faults, endpoint.retry_header = [error(429)], ("Retry-After", tomorrow)
    assert "asks for a wait of 86" in store.engram("sync").stderr and len(endpoint.requests) == 1


def test_prefixes_are_sent_and_a_new_one_remakes_vectors_but_not_trust(
    store, endpoint, monkeypatch
):
    monkeypatch.setenv("MY_KEY", "value")
    configure(store, endpoint, api_key_env="MY_KEY")
    store.project.trust()
    store.project.sync()
    embedded(endpoint)
    configure(store, endpoint, api_key_env="MY_KEY", query_prefix="q: ", document_prefix="d: ")
    assert found(store, "vehicle") == ["Lease a car"]
    assert embedded(endpoint) == ["q: vehicle", "d: Lease a car."]


def test_a_long_chinese_body_is_embedded_to_its_end(store, endpoint):
    body = "我们决定使用缓存来减少延迟。" * 400 + "dog"
    store.memory(B, "缓存", body)
    assert found(store, "hound") == ["缓存"]
    assert "".join(passages(body)) == body and max(map(len, passages(body))) <= 240


def test_long_words_make_more_passages_and_lose_nothing():
    body = " ".join(["a" * 99] * 120)
    assert " ".join(passages(body)) == body and max(map(len, passages(body))) <= 1500


@pytest.mark.parametrize(("model", "pin"), [(DEFAULT_MODEL, DEFAULT_REVISION), ("a/b", None)])
def test_the_default_model_is_fetched_at_its_pinned_revision(monkeypatch, model, pin):
    asked = []
    hub = SimpleNamespace(
        try_to_load_from_cache=lambda *_, revision: asked.append(revision),
        hf_hub_download=lambda *_, revision: asked.append(revision) or __file__,
    )
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: True)
    LocalModel(model, ".")
    assert set(asked) == {pin}
