"""What a tool answers: its wording, its pages and its limits."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from engram_py.mcp.parameters import ONLY_A_PERSON, at_least
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, as_problem
from engram_py.model.fields import stated_fields
from engram_py.model.finding import Finding
from engram_py.model.quoting import OPENING, cite, data_block, headline_labels, quote
from engram_py.text.lines import clip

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

_MOST_WARNINGS = 5
_WARNING_WIDTH = 400
_LEAD_BYTES = 4000

T = TypeVar("T")
_PAGE_ITEMS = 20

_FIELD_WIDTH = 1000


# The strictest host allows 25,000 tokens, and may count the text and the structure together.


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


class Reply(NamedTuple):
    data: dict[str, Any]
    # engram's own words.
    lead: Sequence[str] = ()
    # Lines that hold a memory's text, or anything else that a stranger may have written.
    recalled: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # Shortens the structure to the size that it may have.
    fit: Callable[[dict[str, Any]], dict[str, Any]] = fit_data
    # The faults in the store that the answer worked around.
    faults: Sequence[Finding] = ()
    # A task for the agent, which quotes its own data. It is given whole.
    work: str = ""

    def warned_of(self, findings: Sequence[Finding]) -> "Reply":
        return self._replace(warnings=[*self.warnings, *(found.brief for found in findings)])

    def text(self) -> str:
        if self.work:
            return encodable(self.work)
        quoted = fit_lines(map(quote, self.recalled))
        shown = "\n".join(quoted)
        quoted += [f"Warning: {text}" for text in self._warnings() if quote(text) not in shown]
        lines = fit_lines(map(quote, self.lead), _LEAD_BYTES)
        return encodable("\n".join([*lines, data_block(quoted)] if quoted else lines))

    def structure(self) -> dict[str, Any]:
        """Claude Code and Codex show the model this and not the text, so it has the label too."""
        data = self.data
        if warnings := list(dict.fromkeys([*data.get("warnings", []), *self._warnings()])):
            data = data | {"warnings": warnings}
        if any(data.values()) and not self.work:
            data = {"notice": OPENING} | data
        return self.fit(data)

    def _warnings(self) -> list[str]:
        distinct = list(dict.fromkeys(self.warnings))
        shown = [clip(text, _WARNING_WIDTH) for text in distinct[:_MOST_WARNINGS]]
        if more := len(distinct) - len(shown):
            shown.append(f"{more} more; `engram validate` lists them all.")
        return shown


def failure_text(error: Exception) -> str:
    error = as_problem(error) if isinstance(error, OSError) else error
    if isinstance(error, EngramError):
        message = error.message
        hint = ONLY_A_PERSON if "--unfreeze" in error.hint else error.hint
    else:
        message = f"unexpected {type(error).__name__}: {error}"
        hint = "This is a fault in engram. The server's log has the traceback; please report it."
    lines = [f"error: {clip(message, 1000)}", *f"hint: {hint}".split("\n")]
    return encodable("\n".join(fit_lines(map(quote, lines), _LEAD_BYTES)))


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


def headline(entry: Entry) -> str:
    return f"{clip(entry.title, 200)} {cite(entry, headline_labels(entry))}"


def item_lines(entry: Entry, gist: str) -> Iterator[str]:
    yield f"- {headline(entry)}"
    if gist:
        yield f"  {gist}"
    if entry.memory.instead:
        yield f"  Instead: {clip(entry.memory.instead, 300)}"
    if condition := entry.memory.retry_unless:
        # Half a condition could mean the opposite of the whole.
        if len(condition) > 300:
            condition = "its condition holds: get_memory"
        yield f"  Do not retry unless {condition}"
    if entry.retry_due:
        yield f"  {clip(entry.retry_notice, 300)}"


def field_lines(entry: Entry) -> Iterator[str]:
    for name, text in stated_fields(entry.details()):
        yield f"{name}: {clip(text, _FIELD_WIDTH)}"
