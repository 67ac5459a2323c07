"""The briefing and each memory, as resources."""

from contextlib import suppress
from typing import Any

from engram_py.mcp.call import Home
from engram_py.mcp.reading import GET_MEMORY, RESUME
from engram_py.mcp.reply import encodable
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.quoting import quote
from engram_py.recall.refs import UnknownRef
from engram_py.text.lines import clip

_BRIEFING = "engram://briefing"
_MEMORY = "engram://memory/"
_MARKDOWN = "text/markdown"
_PAGE = 100

TEMPLATES = {
    "resourceTemplates": [
        {
            "uriTemplate": _MEMORY + "{id}",
            "name": "memory",
            "description": "One memory",
            "mimeType": _MARKDOWN,
        }
    ]
}


class MissingResource(EngramError):
    """The protocol has an error code for this."""


def list_resources(home: Home, cursor: str | None) -> dict[str, Any]:
    if cursor and not (cursor.isdecimal() and len(cursor) < 10):
        raise EngramError("that cursor is not one of ours", hint="List again from the start.")
    start = int(cursor or 0)
    entries: list[Entry] = []
    # Hosts list at start-up, and some give up on a server whose listing fails.
    with suppress(EngramError):
        entries = home.open().list(limit=start + _PAGE + 1)[start:]
    briefing = {
        "uri": _BRIEFING,
        "name": "briefing",
        "description": "What holds, what failed and what comes next",
        "mimeType": _MARKDOWN,
    }
    memories = [
        {
            "uri": f"{_MEMORY}{entry.id}",
            "name": str(entry.id),
            "title": encodable(quote(clip(entry.title, 100))),
            "mimeType": _MARKDOWN,
        }
        for entry in entries[:_PAGE]
    ]
    more = {"nextCursor": str(start + _PAGE)} if len(entries) > _PAGE else {}
    return {"resources": memories if start else [briefing, *memories], **more}


def read_resource(home: Home, uri: str) -> dict[str, Any]:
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
    return {"contents": [{"uri": uri, "mimeType": _MARKDOWN, "text": reply.text()}]}
