"""Narrowing memories by topic, kind, status and file."""

from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.errors import EngramError
from engram_py.model.memory import EFFECTIVE_STATUSES, KINDS, OUTCOMES, UNSETTLED_OUTCOMES
from engram_py.model.paths import bare_path, covers, is_left_out, lookup_keys

_PATH_ANCHORS = ("path", "cited")


def make_filter(
    index: Index,
    *,
    topic: str | None = None,
    kind: str | None = None,
    status: str | None = None,
    file: str | None = None,
    include_hidden: bool = False,
) -> Filter:
    """`kind` and `status` may list several, with commas."""
    kinds = _choices("kind", kind, KINDS)
    wanted = _choices("status", status, (*EFFECTIVE_STATUSES, "accepted", *OUTCOMES))
    # `open` is an outcome among verifications, and another word for active elsewhere.
    outcomes = [w for w in wanted if w in OUTCOMES and (w != "open" or kinds == ["verification"])]
    return Filter(
        kinds=kinds,
        statuses=[
            "active" if w in ("accepted", "open") else w for w in wanted if w not in outcomes
        ],
        outcomes=outcomes or (["", *UNSETTLED_OUTCOMES] if wanted == ["open"] else []),
        include_hidden=include_hidden,
        topic=topic or "",
        rows=None if file is None else rows_about(index, [bare_path(file)], within=True),
    )


def rows_about(index: Index, paths: Sequence[str], *, within: bool = False) -> list[int]:
    """Memories whose paths or citations cover one of these; with `within`, or lie under one."""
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
    if rows:  # a change that cites a file speaks for its target
        targets = [
            e.memory.target
            for e in index.entries(Filter(["change"], include_hidden=True, rows=list(rows)))
        ]
        rows.update(index.rows_of_files(entry.file_path for entry in index.with_ids(targets)))
    for path in paths if within else ():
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
