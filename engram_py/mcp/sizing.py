"""Keeping a result under hosts' limits. Sizes are UTF-8 bytes, which track tokens in any script.

The strictest host allows 25,000 tokens, and may count the text and the structure together.
"""

import json
from collections.abc import Iterable
from typing import Any

TEXT_BYTES = 26_000
DATA_BYTES = 26_000
PAGE_BYTES = 16_000
CUT = "(Cut to fit. Ask for less, or read one memory with get_memory.)"
# The widest string and the longest list, tried in turn.
_LIMITS = (
    (DATA_BYTES, DATA_BYTES),
    (1000, 100),
    (1000, 50),
    *((300, count) for count in (50, 40, 30, 20, 10, 5)),
    (150, 2),
    (60, 1),
)
# A body is paged instead, and a briefing loses items before it loses sections.
_KEPT_WHOLE = ("body", "brief", "sections", "notice")


def encodable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which the transport cannot send."""
    return text.encode(errors="replace").decode()


def json_bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def page(body: str, offset: int) -> str:
    text = body[offset : offset + PAGE_BYTES]
    while json_bytes(text) > PAGE_BYTES:
        text = text[: len(text) * 9 // 10]
    return text


def fit_lines(lines: Iterable[str], room: int = TEXT_BYTES) -> list[str]:
    kept: list[str] = []
    for line in lines:
        encoded = line.encode(errors="replace")
        if len(encoded) >= room:
            return [*kept, encoded[:room].decode(errors="ignore") + "...", CUT]
        room -= len(encoded) + 1
        kept.append(line)
    return kept


def fit_data(data: dict[str, Any]) -> dict[str, Any]:
    """With the same keys, and `truncated` if any string or list was shortened."""
    for limits in _LIMITS:
        fitted: dict[str, Any] = _shortened(data, *limits)
        if json_bytes(fitted) <= DATA_BYTES:
            break
    return fitted if limits == _LIMITS[0] else fitted | {"truncated": True}


def _shortened(value: Any, width: int, count: int, *, whole: bool = False) -> Any:
    if isinstance(value, str):
        return encodable(value if whole or len(value) <= width else value[:width] + "...")
    if isinstance(value, list | tuple):
        return [_shortened(item, width, count) for item in (value if whole else value[:count])]
    if isinstance(value, dict):
        return {
            key: _shortened(item, width, count, whole=key in _KEPT_WHOLE)
            for key, item in value.items()
        }
    return value
