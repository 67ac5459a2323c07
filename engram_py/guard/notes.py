"""Memories that merely concern a file or its folder."""

from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.paths import concerns, covers, fixed_part, lookup_keys

_NOTED = Filter(
    kinds=("decision", "constraint", "rejection", "attempt", "trap", "question", "risk"),
    statuses=("active", "frozen", "disputed"),
)
_MOST_CONSIDERED = 30
_MOST_PATHS = 20


def notes_on(index: Index, paths: Sequence[str]) -> list[Entry]:
    """The most specific first; then frozen ones and traps, then the newest."""
    paths = [path for path in dict.fromkeys(paths) if path][:_MOST_PATHS]
    closeness: dict[int, int] = {}
    for path in paths:
        for anchor in index.anchors(["path"], lookup_keys(path)):
            # A memory about the whole repository belongs in the briefing.
            if anchor.value.strip("./*") and covers(anchor.value, path):
                depth = len(fixed_part(anchor.value))
                closeness[anchor.row] = max(depth, closeness.get(anchor.row, 0))
    live = index.rows(_NOTED._replace(rows=list(closeness))) if closeness else []
    closest = sorted(live, key=lambda row: -closeness[row])[:_MOST_CONSIDERED]
    ranked = sorted(
        index.at(closest).items() if closest else (),
        key=lambda item: (-closeness[item[0]], item[1].status != "frozen", item[1].kind != "trap"),
    )
    return [e for _, e in ranked if any(concerns(e.memory.paths, path) for path in paths)]
