import pytest

from engram_py.recall.semantic.settings import DEFAULT_MODEL, Settings
from tests.support.embedding import configure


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
