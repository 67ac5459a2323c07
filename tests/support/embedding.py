"""For the tests that search by meaning."""

import json

A, B, C = 20260101120000, 20260102120000, 20260103120000


def configure(repo, endpoint, **settings):
    embedder = {"url": endpoint.url, "model": "one"} | settings
    repo.write(".agents/engram.yml", f"embedder: {json.dumps(embedder)}\n")


def embedded(endpoint):
    """The texts sent since the last call."""
    texts = [text for request in endpoint.requests for text in request["input"]]
    endpoint.requests.clear()
    return texts


def error(status, **fields):
    return status, {"error": {"message": "It went wrong", "param": None, **fields}}
