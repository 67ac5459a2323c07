import os
from contextlib import ExitStack

import pytest

from tests.support.repo import ENGRAM


class Session:
    """The official client on a real server, for tests that are not async."""

    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        """The text and the structure of a call that must succeed."""
        result = self.ask("call_tool", tool, arguments)
        assert not result.is_error, result.content
        return result.content[0].text, result.structured_content

    def data(self, tool, **arguments):
        return self.call(tool, **arguments)[1]

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result.content
        assert "\nhint: " in result.content[0].text
        return result.content[0].text

    def remember(self, title, **fields):
        return self.data("remember", title=title, **{"body": "Because."} | fields)["id"]

    def search(self, query, **arguments):
        found = self.data("search_memories", query=query, **arguments)
        return [result["title"] for result in found["results"]]


@pytest.fixture
def connect():
    """Starts `engram WORDS` in a folder. Importing the SDK is slow, so tests share servers."""
    import mcp
    from anyio.from_thread import start_blocking_portal

    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def start(folder, *words, mode="auto", name="test-host", env=None, program=(ENGRAM,)):
            server = mcp.StdioServerParameters(
                command=program[0],
                args=[*program[1:], *map(str, words or ["mcp"])],
                cwd=folder,
                env=os.environ | (env or {}),
            )
            info = mcp.types.Implementation(name=name, version="1")
            client = mcp.Client(server, mode=mode, client_info=info, read_timeout_seconds=120)
            return Session(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield start
