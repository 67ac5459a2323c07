"""Answering a client's opening requests while the SDK is not yet loaded.

The SDK takes most of a second to import, and Claude Code and Codex start the model without a
server that is late. The handshake and the listings are answered here; from the first message
that is anything else, the SDK has the connection.
"""

import json
import os
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from typing import Any

from engram_py.mcp import prompts, resources, tools
from engram_py.mcp.call import Home
from engram_py.version import __version__

# The id under which the SDK is told of a handshake that has had its answer.
REPLAYED = "engram/replayed"
# A version that is not named here is left to the SDK.
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_SERVER = {"name": tools.NAME, "version": __version__}
_CAPABILITIES = {
    "prompts": {"listChanged": False},
    "resources": {"listChanged": False, "subscribe": False},
    "tools": {"listChanged": False},
}
# Long enough for the opening requests, which the import would slow.
_SECONDS_BEFORE_IMPORT = 0.2

Json = dict[str, Any]


def serve(home: Home, *, read_only: bool) -> None:
    """Answer on stdin and stdout until the client closes them."""
    lines = _take_stdin()
    opening = _Opening(home, read_only)
    loading = threading.Timer(_SECONDS_BEFORE_IMPORT, import_module, ["engram_py.mcp.server"])
    loading.start()
    try:
        unanswered = next((line for line in lines if not opening.handles(line)), None)
    finally:
        loading.cancel()
        loading.join()
    if unanswered is not None:
        from engram_py.mcp.server import take_over

        messages = chain(opening.handshake, [unanswered], lines)
        take_over(messages, home, read_only=read_only, answered=REPLAYED)


def _take_stdin() -> Iterator[str]:
    """It carries the protocol, so no child process may inherit it."""
    wire = os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8", errors="replace")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    with wire:
        yield from wire


class _Opening:
    def __init__(self, home: Home, read_only: bool) -> None:
        self._home = home
        self._read_only = read_only
        # What the SDK must hear to carry on from here.
        self.handshake: list[str] = []

    def handles(self, line: str) -> bool:
        try:
            match json.loads(line):
                case {"jsonrpc": "2.0", "method": "notifications/initialized"} if self.handshake:
                    self.handshake.append(line)
                    return True
                case {"jsonrpc": "2.0", "id": int() | str(), "method": str()} as request:
                    result = self._result(request)
                case _:
                    return False
        except Exception:  # The SDK will meet the same fault, and has the protocol's words for it.
            return False
        if result is not None:
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
            sys.stdout.buffer.write(f"{json.dumps(reply)}\n".encode())
            sys.stdout.buffer.flush()
        return result is not None

    def _result(self, request: Json) -> Json | None:
        method, params = request["method"], request.get("params") or {}
        meta = params.get("_meta") or {}
        if params.get("cursor"):
            return None
        if f"{_META}protocolVersion" in meta:
            return None if self.handshake else self._stateless(method, meta)
        if self.handshake:
            return {} if method == "ping" else self._listing(method)
        match method, params:
            case "initialize", {
                "protocolVersion": version,
                "capabilities": {},
                "clientInfo": {"name": str(), "version": str()},
            } if version in HANDSHAKE_VERSIONS:
                self.handshake.append(json.dumps(request | {"id": REPLAYED}))
                return self._introduction() | {"protocolVersion": version, "serverInfo": _SERVER}
        return None

    def _stateless(self, method: str, meta: Json) -> Json | None:
        is_known = meta[f"{_META}protocolVersion"] == _STATELESS_VERSION
        if not (is_known and f"{_META}clientCapabilities" in meta):
            return None
        result = self._listing(method)
        if method == "server/discover":
            result = self._introduction() | {"supportedVersions": [_STATELESS_VERSION]}
        if result is None:
            return None
        envelope = {"resultType": "complete", "cacheScope": "private", "ttlMs": 0}
        return result | envelope | {"_meta": {f"{_META}serverInfo": _SERVER}}

    def _introduction(self) -> Json:
        instructions = tools.instructions(read_only=self._read_only)
        return {"capabilities": _CAPABILITIES, "instructions": instructions}

    def _listing(self, method: str) -> Json | None:
        match method:
            case "tools/list":
                return tools.list_tools(read_only=self._read_only)
            case "prompts/list":
                return prompts.list_prompts(read_only=self._read_only)
            case "resources/list":
                return resources.list_resources(self._home, None)
            case "resources/templates/list":
                return resources.TEMPLATES
        return None
