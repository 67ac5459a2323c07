"""Dates as people write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from engram_py.importers.vocabulary import letters, month_numbers

_MONTHS = month_numbers()
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})\b(?: del?\b)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_GAP = r"[\s,./-]{1,4}"
_CLOCK = r"(?P<clock>\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(?!:|\s?[ap]m)\s?(?P<zone>[+-]\d\d:?\d\d)?"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?:Z|(?=T)|(?![^\W_]))", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?:[T ]{_CLOCK})?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR} ?[年년.] ?(?P<month>\d\d?) ?[月월.] ?(?P<day>\d\d?)(?: ?[日일])?",
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월]",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>(?:19|20)?\d\d)",
        rf"{_DAY}(?: of| de)?{_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"{_MONTH}{_GAP}{_YEAR}",
        rf"{_YEAR}[-/](?P<month>\d\d)(?![-/]\d)",
    )
]


class WrittenDate(NamedTuple):
    """Both readings of one date. They differ only for the likes of 01/02/2024."""

    text: str
    day_first: date | None
    month_first: date | None
    has_day: bool = True

    @property
    def certain(self) -> date | None:
        readings = {self.day_first, self.month_first} - {None}
        return readings.pop() if len(readings) == 1 else None


def find_date(text: str) -> WrittenDate | None:
    """The first date in the text, if it is a real one."""
    matches = [found for form in _FORMS if (found := form.search(text))]
    if not matches:
        return None
    found = min(matches, key=lambda match: match.start())
    parts = found.groupdict()
    year = int(parts["year"])
    if year < 100:
        year += 2000 if year < 70 else 1900
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        written = WrittenDate(found[0], _real(year, second, first), _real(year, first, second))
    else:
        name = parts["month"].lower()
        month = int(name) if name.isdigit() else _MONTHS.get(letters(name), 0)
        day = _real(year, month, int(parts.get("day") or 1))
        if day and parts.get("clock"):
            day = _timed(day, parts["clock"] + (parts["zone"] or ""))
        written = WrittenDate(found[0], day, day, has_day="day" in parts)
    return written if written.day_first or written.month_first else None


def puts_day_first(dates: Iterable[WrittenDate]) -> bool | None:
    """Whether the unambiguous dates put the day first; None if there are none, or they differ."""
    habits = {d.month_first is None for d in dates if not (d.day_first and d.month_first)}
    return habits.pop() if len(habits) == 1 else None


def _real(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _timed(day: date, clock: str) -> date:
    try:
        stated = time.fromisoformat(clock)
    except ValueError:
        return day
    # Midnight is how tools pad a bare date, and would give a day's records one id.
    if stated.replace(tzinfo=None) == time():
        return day
    return datetime.combine(day, stated, stated.tzinfo or UTC)
