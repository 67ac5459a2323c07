import sys

import pytest

from tests.semantic.conftest import endpoint  # noqa: F401
from tests.support.embedding import configure


@pytest.mark.parametrize(("mode", "not_found"), [("legacy", -32002), ("auto", -32602)])
def test_what_does_not_exist_is_a_protocol_error(repo, connect, mode, not_found):
    from mcp import MCPError

    server = connect(repo.root, mode=mode)
    with pytest.raises(MCPError, match="no tool 'forget'") as raised:
        server.ask("call_tool", "forget", {})
    assert raised.value.code == -32602
    for uri in ("engram://memory/20260101120000", "engram://memory/", "engram://other"):
        with pytest.raises(MCPError, match="hint") as raised:
            server.ask("read_resource", uri)
        assert (raised.value.code, raised.value.data) == (not_found, {"uri": uri})


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_next_call_does_not_wait_for_a_cancelled_embedding(repo, connect, endpoint, mode):  # noqa: F811
    configure(repo, endpoint)
    repo.memory(20260101120000, "Lease a car")
    endpoint.faults = [None, "hang"]
    # With no time limit on the request, only cancelling can free the server.
    script = (
        "from engram_py.recall.semantic import endpoint; endpoint._FIRST_SECONDS = 3600;"
        "import runpy; runpy.run_module('engram_py', run_name='__main__')"
    )
    server = connect(repo.root, mode=mode, program=(sys.executable, "-c", script))
    slow = server.start("search_memories", query="vehicle")
    assert endpoint.hanging.wait(60)
    slow.cancel()
    assert server.search("vehicle") == ["Lease a car"]
