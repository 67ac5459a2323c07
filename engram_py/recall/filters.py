"""Narrowing a list or a search: by topic, kind, status, file, author and date."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from engram_py.cache.index import Filter, Index
from engram_py.model.errors import EngramError
from engram_py.model.ids import id_at
from engram_py.model.kinds import KIND_OF_TYPE
from engram_py.model.memory import EFFECTIVE_STATUSES, KINDS, OUTCOMES, UNSETTLED_OUTCOMES
from engram_py.text.globs import bare_path, covers, is_left_out, lookup_keys
from engram_py.text.lines import clip

_PATH_ANCHORS = ("path", "cited")
_STATUS_SYNONYMS = {"accepted": "active", "open": "active"}

_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}


def make_filter(
    index: Index,
    *,
    topic: str | None = None,
    kind: str | None = None,
    status: str | None = None,
    file: str | None = None,
    include_hidden: bool = False,
    outcome: str | None = None,
    since: str | None = None,
    until: str | None = None,
    older_than: str | None = None,
    author: str | None = None,
    agent: str | None = None,
) -> Filter:
    """`kind`, `status` and `outcome` may list several, with commas."""
    kinds = _kinds(kind)
    statuses, outcomes = _statuses_and_outcomes(status, outcome, kinds)
    # `until` takes in its last day, and `older_than` does not.
    ends = [span_of(until)[1]] if until else []
    ends += [span_of(older_than)[0]] if older_than else []
    only = Filter(
        kinds=kinds,
        statuses=statuses,
        outcomes=outcomes,
        include_hidden=include_hidden,
        topic=topic or "",
        rows=None if file is None else rows_about(index, [bare_path(file)], within=True),
        since=span_of(since)[0] if since else 0,
        before=min(ends, default=0),
        dated_only=bool(since or ends),
    )
    if not author and not agent:
        return only
    rows = [
        row
        for row, entry in index.at(index.rows(only)).items()
        if _is_named(entry.memory.author, author) and _is_named(entry.memory.agent, agent)
    ]
    return only._replace(rows=rows)


def _statuses_and_outcomes(
    status: str | None, outcome: str | None, kinds: list[str]
) -> tuple[list[str], list[str]]:
    """A verification's outcome may be given as a status too."""
    wanted = _choices("status", status, (*EFFECTIVE_STATUSES, "accepted", *OUTCOMES))
    # `open` is an outcome among verifications, and another word for active elsewhere.
    outcomes = [w for w in wanted if w in OUTCOMES and (w != "open" or kinds == ["verification"])]
    outcomes += _choices("outcome", outcome, OUTCOMES)
    statuses = [_STATUS_SYNONYMS.get(word, word) for word in wanted if word not in outcomes]
    if wanted == ["open"] and not outcomes:
        outcomes = ["", *UNSETTLED_OUTCOMES]
    return statuses, outcomes


def _kinds(given: str | None) -> list[str]:
    words = _choices("kind", given, (*KINDS, *KIND_OF_TYPE))
    kinds = [KIND_OF_TYPE.get(word, word) for word in words]
    return [*kinds, "attempt"] if "experiment" in words else kinds


def _is_named(name: str, wanted: str | None) -> bool:
    """Match by whole words: `ann` finds Ann Lee, and not Joanna."""
    words = re.escape((wanted or "").strip().casefold())
    return not words or bool(re.search(rf"(?<!\w){words}(?!\w)", name.casefold()))


def rows_about(index: Index, paths: Sequence[str], *, within: bool = False) -> list[int]:
    """Return rows whose paths or citations cover one of `paths`, or with `within` lie under one."""
    by_key: dict[str, list[str]] = {}
    for path in paths:
        for key in lookup_keys(path):
            by_key.setdefault(key, []).append(path)
    left_out: dict[int, list[str]] = {}
    for anchor in index.anchors(["left-out"]):
        left_out.setdefault(anchor.row, []).append(f"!{anchor.value}")
    rows = {
        anchor.row
        for anchor in index.anchors(_PATH_ANCHORS, by_key)
        for path in by_key[anchor.key]
        if covers(anchor.value, path) and not is_left_out(left_out.get(anchor.row, ()), path)
    }
    if rows:  # a change's citation counts for its target
        changes = index.entries(Filter(["change"], include_hidden=True, rows=list(rows)))
        targets = [change.memory.target for change in changes]
        rows.update(index.rows_of_files(entry.file_path for entry in index.with_ids(targets)))
    if within:
        for path in paths:
            rows.update(anchor.row for anchor in index.anchors_within(_PATH_ANCHORS, path))
    return sorted(rows)


def _choices(name: str, given: str | None, known: Sequence[str]) -> list[str]:
    words = (given or "").lower().replace("-", "_").replace(",", " ").split()
    for word in words:
        if word not in known:
            raise EngramError(
                f"{word!r} is not a known {name}", hint=f"Use one of: {', '.join(known)}."
            )
    return words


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
