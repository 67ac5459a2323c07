"""An embeddings endpoint on the loopback address."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.embedding import A, B, configure

CONCEPTS = (("car", "vehicle"), ("dog", "hound"), ("tea", "drink"))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request | {"key": self.headers["Authorization"], "path": self.path})
        fault = server.faults.pop(0) if server.faults else None
        fault = fault or server.refuse(request["input"])
        if fault == "hang":
            server.hanging.set()
            server.released.wait()
            return
        data = [
            {"object": "embedding", "index": n, "embedding": self.vector(text)}
            for n, text in enumerate(request["input"])
        ]
        status, reply = fault or (200, {"object": "list", "data": data[::-1]})
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in (
            ("Content-Length", len(body)),
            server.retry_header,
            ("Location", "/elsewhere"),
        ):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def vector(self, text):
        counts = [sum(map(text.lower().count, words)) for words in CONCEPTS]
        return [*counts, 0.01] + [0] * self.server.padding

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    """`faults` holds what to answer next in place of vectors; None is a good answer.

    `refuse` gives the same from the texts of a request.
    """
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.faults, server.padding = [], [], 0
    server.refuse = lambda texts: None
    server.retry_header = ("retry-after-ms", 1)
    server.hanging, server.released = threading.Event(), threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1/embeddings"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def store(repo, endpoint):
    configure(repo, endpoint)
    repo.memory(A, "Lease a car", "It is cheaper.")
    repo.memory(B, "No dog in the office")
    repo.commit()
    return repo
