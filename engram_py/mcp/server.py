"""The SDK's low-level server, wired to our tools, resources and prompts.

The high-level one derives schemas several times as long, and drops a fault's message.
"""

import asyncio
import io
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, TypeVar, cast

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from engram_py.mcp import prompts, resources, tools
from engram_py.mcp.call import Home, Tool
from engram_py.mcp.draining import Incoming, Outgoing, Unanswered
from engram_py.mcp.reply import encodable, failure_text
from engram_py.mcp.tools import offered_tools
from engram_py.model.errors import EngramError
from engram_py.recall.semantic.cancellation import run_until
from engram_py.store.folder import watch_folders
from engram_py.text.lines import clip
from engram_py.version import __version__

T = TypeVar("T")
Context = ServerRequestContext[Any]
Paging = types.PaginatedRequestParams | None

# Later versions of the protocol use INVALID_PARAMS for a missing resource.
_RESOURCE_NOT_FOUND, _LAST_VERSION_WITH_IT = -32002, "2025-11-25"


def take_over(lines: Iterator[str], home: Home, *, read_only: bool, answered: str) -> None:
    """Answer `lines` on stdout until they end, but not the request whose id is `answered`."""
    watch_folders()
    # One thread: calls take effect in the order sent, and pings are answered meanwhile.
    with ThreadPoolExecutor(1) as worker:
        asyncio.run(_Handlers(home, worker, read_only).run(lines, answered))


class _Input(io.TextIOBase):
    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return next(self._lines, "")


class _Handlers:
    def __init__(self, home: Home, worker: ThreadPoolExecutor, read_only: bool) -> None:
        self._home = home
        self._worker = worker
        self._read_only = read_only
        self._tools = offered_tools(read_only=read_only)

    async def run(self, lines: Iterator[str], answered: str) -> None:
        server: Server[Any] = Server(
            tools.NAME,
            version=__version__,
            instructions=tools.instructions(read_only=self._read_only),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )
        unanswered = Unanswered()
        stdin = anyio.wrap_file(cast("IO[str]", _Input(lines)))
        async with stdio_server(stdin) as (incoming, outgoing):
            await server.run(
                Incoming(incoming, unanswered),
                Outgoing(outgoing, unanswered, answered),
                server.create_initialization_options(),
            )

    async def _work(self, job: Callable[[], T]) -> T:
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._worker.submit(run_until, cancelled, job))
        except asyncio.CancelledError:
            cancelled.set()
            raise
        except MCPError:
            raise
        except EngramError as error:
            raise MCPError(types.INVALID_PARAMS, failure_text(error)) from None
        except Exception as error:
            logging.getLogger(__name__).exception("a request failed")
            raise MCPError(types.INTERNAL_ERROR, failure_text(error)) from None

    async def _list_tools(self, _: Context, __: Paging) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate(tools.list_tools(read_only=self._read_only))

    async def _call_tool(
        self, context: Context, request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if request.name not in offered_tools(read_only=False):
            hint = f"Use one of: {', '.join(self._tools)}."
            unknown = EngramError(f"there is no tool {clip(request.name, 40)!r}", hint=hint)
            raise MCPError(types.INVALID_PARAMS, failure_text(unknown))
        client = context.session.client_params

        def call() -> types.CallToolResult:
            reply = self._tool(request.name).run(
                self._home, request.arguments or {}, client.client_info.name if client else ""
            )
            return types.CallToolResult(
                content=[types.TextContent(text=reply.text())], structured_content=reply.structure()
            )

        try:
            return await self._work(call)
        except MCPError as error:
            # As a result, which the model reads; a protocol error may reach only the host.
            content = types.TextContent(text=error.message)
            return types.CallToolResult(content=[content], is_error=True)

    def _tool(self, name: str) -> Tool:
        if name not in self._tools:
            hint = "Ask the user to start it without --read-only."
            raise EngramError(f"{name} writes, and this server is read-only", hint=hint)
        return self._tools[name]

    async def _list_resources(self, _: Context, paging: Paging) -> types.ListResourcesResult:
        cursor = paging.cursor if paging else None
        listed = await self._work(lambda: resources.list_resources(self._home, cursor))
        return types.ListResourcesResult.model_validate(listed)

    async def _list_templates(self, _: Context, __: Paging) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult.model_validate(resources.TEMPLATES)

    async def _read_resource(
        self, context: Context, request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        has_own_code = context.protocol_version <= _LAST_VERSION_WITH_IT
        code = _RESOURCE_NOT_FOUND if has_own_code else types.INVALID_PARAMS

        def read() -> dict[str, Any]:
            try:
                return resources.read_resource(self._home, request.uri)
            except resources.MissingResource as error:
                raise MCPError(code, failure_text(error), {"uri": encodable(request.uri)}) from None

        return types.ReadResourceResult.model_validate(await self._work(read))

    async def _list_prompts(self, _: Context, __: Paging) -> types.ListPromptsResult:
        return types.ListPromptsResult.model_validate(
            prompts.list_prompts(read_only=self._read_only)
        )

    async def _get_prompt(
        self, _: Context, request: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        prompt = await self._work(
            lambda: prompts.get_prompt(
                self._home, request.name, request.arguments or {}, read_only=self._read_only
            )
        )
        return types.GetPromptResult.model_validate(prompt)
