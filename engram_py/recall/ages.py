"""A date or an age, as someone typed it, turned into ids to compare with."""

import re
from datetime import UTC, date, datetime, timedelta

from engram_py.model.errors import EngramError
from engram_py.model.ids import id_at
from engram_py.model.text import clip

_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}


def span_of(text: str) -> tuple[int, int]:
    """The first id of that day or moment, and the first after it."""
    from engram_py.model.fields import coerce

    try:
        if (age := _age(text.strip().lower())) is not None:
            start, length = datetime.now(UTC) - age, timedelta(seconds=1)
        elif ":" in text:
            start, length = datetime.fromisoformat(text.strip()), timedelta(seconds=1)
        else:
            day = date.fromisoformat(coerce("expires", text))
            start, length = datetime(day.year, day.month, day.day), timedelta(days=1)
        return id_at(start), id_at(start + length)
    except (EngramError, ValueError, OverflowError):
        raise EngramError(
            f"{clip(text, 40)!r} is neither a date nor an age",
            hint="Give a date as YYYY-MM-DD, or an age such as 12h, 30d, 6w, 3m or 1y.",
        ) from None


def _age(text: str) -> timedelta | None:
    if found := re.fullmatch(r"([0-9]+) ?([a-z]+?)s?(?: ago)?", text):
        for unit, hours in _HOURS.items():
            if unit.startswith(found[2]):
                return timedelta(hours=int(found[1]) * hours)
    return None
