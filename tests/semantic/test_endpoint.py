import pytest

from engram_py.recall.semantic import endpoint as client
from tests.support.embedding import error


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
    found = store.project.search("lease")
    assert [entry.title for entry in found] == ["Lease a car"]
    [warning] = found.warnings
    assert said in warning.message and len(endpoint.requests) == len(faults)


def test_a_passing_fault_is_retried(store, endpoint):
    endpoint.faults = [error(429, code="rate_limit_exceeded"), error(500)]
    assert [entry.title for entry in store.project.search("hound")] == ["No dog in the office"]


def test_a_dead_endpoint_fails_nothing_and_doctor_says_why(store, endpoint):
    endpoint.shutdown()
    endpoint.server_close()
    assert store.engram("sync").stderr.count("keywords only") == 1
    assert "did not answer" in store.engram("doctor").stdout
