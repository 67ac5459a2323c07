"""A long list, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from engram_py.mcp.parameters import at_least
from engram_py.mcp.reply import Reply
from engram_py.mcp.sizing import PAGE_BYTES, json_bytes, page

T = TypeVar("T")
_PAGE_ITEMS = 20


def paged(
    items: Sequence[T],
    offset: int,
    summary: str,
    to_json: Callable[[T], dict[str, Any]],
    to_lines: Callable[[T], Iterable[str]],
) -> Reply:
    """Each item has a `body`. One that is longer than a page is cut, and marked `truncated`."""
    results: list[dict[str, Any]] = []
    lines: list[str] = []
    for item in items[at_least(0, "offset", offset) :][:_PAGE_ITEMS]:
        result = to_json(item)
        if (body := page(result["body"], 0)) != result["body"]:
            result |= {"body": body, "truncated": True}
        if results and json_bytes([*results, result]) > PAGE_BYTES:
            break
        results.append(result)
        lines += [*to_lines(item), *(f"  {line}" for line in body.splitlines())]
    end = offset + len(results)
    has_more = end < len(items)
    return Reply(
        {"results": results, "total": len(items), "next_offset": end if has_more else None},
        [f"{summary} For more, call again with offset {end}." if has_more else summary],
        lines,
    )
