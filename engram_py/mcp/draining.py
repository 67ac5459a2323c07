"""Holding back the end of input until every request has its answer.

The SDK fails what is under way when stdin ends, so a client that sends its calls and closes the
pipe would be told that a write failed when it had not.
"""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from mcp import types
from mcp.shared.message import SessionMessage

if TYPE_CHECKING:
    from mcp.shared._stream_protocols import ReadStream, WriteStream

# A subscription is a request that is never answered, and must not keep the process alive.
_AWAITED = ("tools/", "resources/", "prompts/")
_PATIENCE_SECONDS = 30


class Unanswered:
    def __init__(self) -> None:
        self._ids: set[object] = set()
        self._progress = asyncio.Event()

    def note(self, message: types.JSONRPCMessage) -> None:
        if isinstance(message, types.JSONRPCRequest):
            if message.method.startswith(_AWAITED):
                self._ids.add(message.id)
        elif not isinstance(message, types.JSONRPCNotification):
            self._settle(message.id)
        elif message.method == "notifications/cancelled":
            self._settle((message.params or {}).get("requestId"))

    def _settle(self, request_id: object) -> None:
        if isinstance(request_id, int | str):
            self._ids.discard(request_id)
            self._progress.set()

    async def drained(self) -> None:
        with suppress(TimeoutError):
            while self._ids:
                self._progress.clear()
                await asyncio.wait_for(self._progress.wait(), _PATIENCE_SECONDS)


class _Closing:
    _stream: "ReadStream[SessionMessage | Exception] | WriteStream[SessionMessage]"

    async def aclose(self) -> None:
        await self._stream.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object, **__: object) -> None:
        await self.aclose()


class Incoming(_Closing):
    def __init__(
        self, stream: "ReadStream[SessionMessage | Exception]", unanswered: Unanswered
    ) -> None:
        self._stream: ReadStream[SessionMessage | Exception] = stream
        self._unanswered = unanswered

    def _noted(self, item: SessionMessage | Exception) -> SessionMessage | Exception:
        if isinstance(item, SessionMessage):
            self._unanswered.note(item.message)
        return item

    async def receive(self) -> SessionMessage | Exception:
        return self._noted(await self._stream.receive())

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage | Exception:
        try:
            return self._noted(await anext(self._stream))
        except StopAsyncIteration:
            await self._unanswered.drained()
            raise


class Outgoing(_Closing):
    def __init__(
        self, stream: "WriteStream[SessionMessage]", unanswered: Unanswered, answered: str
    ) -> None:
        """`answered` is the id of a request whose answer the client has already."""
        self._stream: WriteStream[SessionMessage] = stream
        self._answered = answered
        self._unanswered = unanswered

    async def send(self, item: SessionMessage, /) -> None:
        if getattr(item.message, "id", None) == self._answered:
            return
        try:
            await self._stream.send(item)
        finally:
            self._unanswered.note(item.message)
