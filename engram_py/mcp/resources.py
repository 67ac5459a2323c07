"""The briefing and each memory, as resources."""

from contextlib import suppress

from mcp import types

from engram_py.mcp.home import Home
from engram_py.mcp.reading import GET_MEMORY, RESUME
from engram_py.mcp.sizing import encodable
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.quoting import quote
from engram_py.model.text import clip
from engram_py.recall.refs import UnknownRef

_BRIEFING = "engram://briefing"
_MEMORY = "engram://memory/"
_MARKDOWN = "text/markdown"
_PAGE = 100

MEMORY_TEMPLATE = types.ResourceTemplate(
    uri_template=_MEMORY + "{id}", name="memory", description="One memory", mime_type=_MARKDOWN
)


class MissingResource(EngramError):
    """The protocol has an error code for this."""


def list_resources(home: Home, cursor: str | None) -> types.ListResourcesResult:
    if cursor and not (cursor.isdecimal() and len(cursor) < 10):
        raise EngramError("that cursor is not one of ours", hint="List again from the start.")
    start = int(cursor or 0)
    entries: list[Entry] = []
    # Hosts list at start-up, and some give up on a server whose listing fails.
    with suppress(EngramError):
        entries = home.open().list(limit=start + _PAGE + 1)[start:]
    briefing = types.Resource(
        uri=_BRIEFING,
        name="briefing",
        description="What holds, what failed and what comes next",
        mime_type=_MARKDOWN,
    )
    memories = [
        types.Resource(
            uri=f"{_MEMORY}{entry.id}",
            name=str(entry.id),
            title=encodable(quote(clip(entry.title, 100))),
            mime_type=_MARKDOWN,
        )
        for entry in entries[:_PAGE]
    ]
    return types.ListResourcesResult(
        resources=memories if start else [briefing, *memories],
        next_cursor=str(start + _PAGE) if len(entries) > _PAGE else None,
    )


def read_resource(home: Home, uri: str) -> types.ReadResourceResult:
    if uri == _BRIEFING:
        reply = RESUME.run(home, {})
    elif uri.startswith(_MEMORY) and uri != _MEMORY:
        try:
            reply = GET_MEMORY.run(home, {"id": uri.removeprefix(_MEMORY)})
        except UnknownRef as error:
            raise MissingResource(error.message, hint=error.hint) from None
    else:
        raise MissingResource(
            f"there is no resource {clip(uri, 80)}", hint=f"Use {_BRIEFING} or {_MEMORY}ID."
        )
    contents = types.TextResourceContents(uri=uri, mime_type=_MARKDOWN, text=reply.text())
    return types.ReadResourceResult(contents=[contents])
