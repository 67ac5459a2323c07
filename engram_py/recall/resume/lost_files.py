"""Rules whose files have left, and which therefore no longer warn."""

import os
from collections import defaultdict
from collections.abc import Iterator

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.paths import fixed_part
from engram_py.model.text import clip, counted

# Bounds on what a briefing asks of git.
_MOST_PLACES = 100
_MOST_FOLLOWED = 3


def lost_file_warnings(index: Index, repository: Repository) -> Iterator[str]:
    """Git is asked only if a rule names a place that is not on disk."""
    lost = _rules_by_absent_place(index, repository)
    if not lost:
        return
    from engram_py.git.file_history import Whereabouts
    from engram_py.git.renames import lately_emptied

    emptied = sorted(lately_emptied(repository, list(lost)[:_MOST_PLACES]))
    rules = {e.id: place for place in emptied for e in lost[place] if _needs(e, place)}
    doubtful = [place for place in emptied if any(e.id not in rules for e in lost[place])]
    for place in filter(Whereabouts(repository).renamed_to, doubtful[:_MOST_FOLLOWED]):
        rules |= {entry.id: place for entry in lost[place]}
    if rules:
        memory_id, place = next(iter(rules.items()))
        count = counted(len(rules), "rule has lost its", "rules have lost their")
        yield f"{count} files (#{memory_id}: {clip(place, 80)}): `engram audit --fix`."


def _rules_by_absent_place(index: Index, repository: Repository) -> dict[str, list[Entry]]:
    rows_by_place = defaultdict(set)
    for anchor in index.anchors(["path", "trigger:edit"]):
        place = anchor.key if anchor.type == "path" else fixed_part(anchor.value)
        rows_by_place[place].add(anchor.row)
    absent = {
        place: rows
        for place, rows in rows_by_place.items()
        if not os.path.lexists(repository.path(place))
    }
    wanted = Filter(
        statuses=["active", "frozen", "rejected"], rows=list(set().union(*absent.values()))
    )
    rules = {row: e for row, e in index.at(index.rows(wanted)).items() if _is_rule(e)}
    return {
        place: [rules[row] for row in sorted(rows & rules.keys())]
        for place, rows in absent.items()
        if rows & rules.keys() and "\0" not in place and repository.relative(place) is not None
    }


def _is_rule(entry: Entry) -> bool:
    binds = entry.status == "frozen" or entry.kind in ("constraint", "trap")
    return not entry.memory.personal and (binds or bool(entry.memory.guard_triggers))


def _needs(entry: Entry, place: str) -> bool:
    """What was dropped may rightly name deleted files, and so may a ban on editing one."""
    is_dropped = entry.kind in ("attempt", "rejection", "idea")
    return not is_dropped and place in map(fixed_part, entry.memory.places)
