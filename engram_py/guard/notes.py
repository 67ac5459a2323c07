"""Memories that merely concern a file or its folder."""

import re
from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import LIVE_STATUSES
from engram_py.model.rule_places import is_learned_rule
from engram_py.text.globs import bare_path, composed, concerns, covers, fixed_part, lookup_keys

_NOTED = Filter(
    kinds=("decision", "constraint", "rejection", "attempt", "trap", "question", "risk"),
    statuses=LIVE_STATUSES,
)
_OFF_LIMITS = (
    *(" is generated", " are generated", "regenerat", "overwritten", "by hand", "vendored"),
    *("never edit", "not edit", "n't edit", "not be edited", "never edited", "off limits"),
    *("not touch", "never touch", "n't touch", "never modif", "not modif", "hand-edit"),
    *(
        f" {made} from "
        for made in ("rebuilt", "built", "produced", "exported", "pulled", "synced")
    ),
)
_MOST_CONSIDERED = 30
_MOST_PATHS = 20

_Closeness = tuple[bool, int, int]


def notes_on(index: Index, paths: Sequence[str]) -> list[Entry]:
    """The most specific first; then frozen ones and traps, then the newest."""
    closeness: dict[int, _Closeness] = {}
    for path in [composed(path) for path in dict.fromkeys(paths) if path][:_MOST_PATHS]:
        left_out = {a.row for a in index.anchors(["left-out"]) if covers(a.value, path)}
        for row, _, _, pattern in index.anchors(["path"], lookup_keys(path)):
            # A memory about the whole repository belongs in the briefing.
            if pattern.strip("./*") and row not in left_out and covers(pattern, path):
                found = _closeness(pattern, path)
                closeness[row] = max(found, closeness.get(row, found))
    live = index.rows(_NOTED._replace(rows=list(closeness))) if closeness else []
    closest = sorted(live, key=closeness.__getitem__, reverse=True)[:_MOST_CONSIDERED]
    entries = index.at(closest) if closest else {}

    def rank(row: int) -> tuple[_Closeness, bool, bool]:
        return closeness[row], entries[row].status == "frozen", entries[row].kind == "trap"

    return [entries[row] for row in sorted(closest, key=rank, reverse=True)]


def _closeness(pattern: str, path: str) -> _Closeness:
    """Return whether the pattern names the file, its fixed prefix's length and its literal size."""
    pattern = bare_path(pattern)
    names_file = pattern.rpartition("/")[2] == path.rpartition("/")[2]
    return names_file, len(fixed_part(pattern)), len(re.sub(r"[*/]", "", pattern))


def is_off_limits(entry: Entry, path: str) -> bool:
    """Whether a memory about this file says that nobody is to change it."""
    memory, is_frozen = entry.memory, entry.is_frozen
    # A memory with triggers has said what goes against it.
    if memory.guard_triggers or not concerns(memory.paths, path):
        return False
    if is_frozen and any(_closeness(pattern, path)[0] for pattern in memory.paths):
        return True
    # A learned rule's paths are only those of its rules file.
    if memory.against or is_learned_rule(memory):
        return False
    if not is_frozen and entry.kind not in ("trap", "constraint", "decision"):
        return False
    text = f"{memory.title} {memory.body[:1000]}".lower()
    if not any(cue in text for cue in _OFF_LIMITS):
        return False
    from engram_py.model.bans import Bans, literals_in
    from engram_py.model.sides import PRESCRIBED

    # Such a memory often names the file to edit instead, which is not off limits.
    spans = [span for span in Bans(memory, entry.status).spans if span.side == PRESCRIBED]
    named = (literal.written for span in spans for literal in literals_in(span))
    return is_frozen or not any(f"/{path}".endswith(f"/{name}") for name in named)
