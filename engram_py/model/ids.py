"""An id is a UTC time written as the integer YYYYMMDDHHMMSS."""

from datetime import UTC, date, datetime, timedelta

DIGITS = 14
# Imports without a date are hashed into this year.
UNDATED_YEAR = 2000
_DAY_SECONDS = 24 * 60 * 60


def is_id(text: str) -> bool:
    return len(text) == DIGITS and text.isascii() and text.isdigit()


def id_at(moment: datetime) -> int:
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    return int(f"{moment.year:04d}{moment:%m%d%H%M%S}")


def moment_of(memory_id: int) -> datetime | None:
    """Return the id's time; None if it is no real time, which the Crystal engram accepts."""
    day, clock = divmod(memory_id, 1_000_000)
    year, month = divmod(day // 100, 100)
    hour, minute = divmod(clock // 100, 100)
    try:
        return datetime(year, month, day % 100, hour, minute, clock % 100, tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def date_of(memory_id: int) -> date | None:
    moment = moment_of(memory_id)
    return moment.date() if moment and moment.year != UNDATED_YEAR else None


def following(memory_id: int) -> int:
    moment = moment_of(memory_id)
    return id_at(moment + timedelta(seconds=1)) if moment else memory_id + 1


def imported_id(stated: date | None, source: str, source_id: str) -> int:
    """The same id on every machine: the stated time, filled out from a hash of the origin."""
    if isinstance(stated, datetime):
        return id_at(stated)
    import hashlib

    origin = f"{source}\0{source_id}".encode(errors="surrogateescape")
    spread = int.from_bytes(hashlib.sha256(origin).digest()[:8])
    day = stated or date(UNDATED_YEAR, 1, 1)
    seconds = spread % (_DAY_SECONDS if stated else 365 * _DAY_SECONDS)
    return id_at(datetime(day.year, day.month, day.day) + timedelta(seconds=seconds))


def utc_today() -> date:
    return datetime.now(UTC).date()


def age(memory_id: int, today: date) -> str:
    day = date_of(memory_id)
    if day is None:
        return "undated"
    days = (today - day).days
    if days < 2:
        return "yesterday" if days == 1 else "today"
    if days < 60:
        return f"{days} days ago"
    return f"{days // 30} months ago" if days < 730 else f"{days // 365} years ago"
