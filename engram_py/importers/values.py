"""From the values that other memory systems store to those of our fields."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.prose import IMPORT_FOOTER
from engram_py.text.lines import clip, inert

_TITLE_CHARACTERS = 140
_STATUSES = {
    **dict.fromkeys(("answered", "closed", "done", "completed"), "resolved"),
    **dict.fromkeys(("invalidated", "quarantined"), "stale"),
}
# Not after an initial or "e.g.".
_BETWEEN_SENTENCES = r"(?<=[^\s.]{2}[.!?]) (?=[A-Z])"
# It has a slash or an extension.
_PATH = r"[\w.*-]+(?:/[\w.*-]*)+|[\w-]{2,}\.[a-z]{1,5}"


def json_object(text: str) -> dict[str, Any]:
    """Empty if the text is anything else. Numbers stay as they were written."""
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text.encode(), parse_int=str, parse_float=str)
        return parsed if isinstance(parsed, dict) else {}
    return {}


def headline(text: str) -> str:
    """A title for a text that has none: all of a short one, else its first sentence."""
    title = line(text)
    if len(title) > _TITLE_CHARACTERS:
        title = re.split(_BETWEEN_SENTENCES, title, maxsplit=1)[0]
    return inert(clip(title, _TITLE_CHARACTERS))


def line(value: object) -> str:
    """Text on one line; empty for a null, and for anything that is not text."""
    return " ".join(value.split()) if isinstance(value, str) and value not in ("null", "~") else ""


def items(value: object) -> tuple[str, ...]:
    """The lines of a list, or of a single value."""
    return tuple(filter(None, map(line, value if isinstance(value, list | tuple) else [value])))


def moment(value: object) -> date | None:
    text = line(value)
    with suppress(ValueError):
        if len(text) == len("YYYY-MM-DD"):
            return date.fromisoformat(text)
        return datetime.fromisoformat(text)
    return None


def known(field: str, value: object) -> str:
    """The value as our field holds it; empty if it has no place there."""
    with suppress(EngramError):
        return str(coerce(field, line(value))) if line(value) else ""
    return ""


def status_from(stated: str) -> tuple[str, list[str]]:
    """Our status, and a note if it had to be assumed."""
    status = _STATUSES.get(stated.lower()) or known("status", stated)
    if stated and not status:
        return "", [f"the status {stated!r} is unknown, and is taken as active"]
    return "" if status == "active" else status, []


def topics_from(tags: object, old_type: str, kind: str) -> tuple[str, ...]:
    """A type that is no kind here is kept as a topic."""
    kept_type = items(old_type) if old_type != kind else ()
    return tuple(dict.fromkeys((*items(tags), *kept_type)))


def paths_in(text: str) -> tuple[str, ...]:
    """The words that name a file or a folder."""
    words = (word.strip("`'\"()").rstrip(".") for word in re.split(r"[\s,;]+", text))
    named = (w for w in words if re.fullmatch(_PATH, w))
    return tuple(dict.fromkeys(path for path in named if ".." not in path))


def body_with(body: str, labelled: Mapping[str, str], leftover: Mapping[str, Any]) -> str:
    """The body, then reasons under labels, then every field that has no place of its own."""
    kept = [f"{key}: {text}" for key, value in leftover.items() if (text := _flat(value))]
    parts = [
        body.strip("\n"),
        *(f"**{label}:** {text}" for label, text in labelled.items() if text),
    ]
    if kept:
        parts.append(IMPORT_FOOTER + "; ".join(kept))
    return "\n\n".join(filter(None, parts))


def _flat(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return ", ".join(f"{key} {text}" for key, inner in value.items() if (text := _flat(inner)))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_flat, value)))
    return line(value)


def take_comments(text: str, opening: str = "") -> tuple[str, list[str]]:
    """The text without the comments that start with the pattern `opening`, and what they say."""
    # Past the last closing, every `<!--` would be searched to the end in vain.
    before, closing, rest = text.rpartition("-->")
    pieces = re.split(rf"(?s)<!--{opening}(.*?)-->", before + closing)
    return "".join(pieces[::2]) + rest, [said.strip() for said in pieces[1::2]]
