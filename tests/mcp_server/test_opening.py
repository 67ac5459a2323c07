"""The answers that are given before the SDK is loaded."""

import json
import sys

import pytest

from engram_py.mcp.opening import HANDSHAKE_VERSIONS

CLIENT = {"name": "raw", "version": "1"}
LISTINGS = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"]
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
RUN = "from engram_py.cli.main import run; run(['mcp'])"
PATCH = "import sys; from engram_py.mcp import opening"
WITHOUT_SDK = f"{PATCH}; sys.modules['mcp'] = None; opening._SECONDS_BEFORE_IMPORT = 3600; {RUN}"
SDK_ALONE = f"{PATCH}; opening._Opening.handles = lambda *_: False; {RUN}"


def handshake(version="2025-06-18"):
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}
    return [
        {"id": "hello", "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
    ]


def replies(repo, script, messages):
    lines = [m if isinstance(m, str) else json.dumps({"jsonrpc": "2.0"} | m) for m in messages]
    done = repo.run(sys.executable, "-c", script, stdin="\n".join(lines) + "\n")
    return sorted(map(json.loads, done.stdout.splitlines()), key=lambda reply: str(reply["id"]))


@pytest.mark.parametrize(
    "messages",
    [
        [*handshake(), *({"id": name, "method": name} for name in ["ping", *LISTINGS])],
        [{"id": n, "method": n, "params": {"_meta": META}} for n in ["server/discover", *LISTINGS]],
    ],
)
def test_they_need_no_sdk_and_equal_its_own(repo, messages):
    repo.memory(20240101000000, "Caché")
    early = replies(repo, WITHOUT_SDK, messages)
    assert len(early) == sum("id" in message for message in messages)
    assert early == replies(repo, SDK_ALONE, messages)


def test_the_sdk_carries_on_with_every_version_that_is_accepted_early():
    from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

    assert set(HANDSHAKE_VERSIONS) <= set(HANDSHAKE_PROTOCOL_VERSIONS)


@pytest.mark.parametrize("version", ["2025-06-18", "1999-01-01"])
def test_anything_else_goes_to_the_sdk_and_nothing_is_answered_twice(repo, version):
    write = {"name": "remember", "arguments": {"title": "Tea", "body": "Hot."}}
    messages = [
        *handshake(version),
        "{not json",
        {"id": "w", "method": "tools/call", "params": write},
    ]
    *_, hello, written = answers = replies(repo, RUN, messages)
    assert [a["id"] for a in answers if a["id"]] == ["hello", "w"]
    assert hello["result"]["protocolVersion"] in HANDSHAKE_VERSIONS
    assert repo.project.show(written["result"]["structuredContent"]["id"]).memory.agent == "raw"
