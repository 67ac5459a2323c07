"""Rules whose files have left, and which therefore no longer warn."""

import os
from collections import defaultdict
from collections.abc import Iterator

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.paths import fixed_part
from engram_py.model.text import clip, counted
from engram_py.store.remembered import recall, remember, stamps_of

# Bounds on what a briefing asks of git.
_MOST_PLACES = 100
_MOST_FOLLOWED = 3
_EMPTIED_FILE = "emptied.json"


def lost_file_warnings(index: Index, repository: Repository, commit: str | None) -> Iterator[str]:
    """Git is asked only if a rule names a place that is not on disk. `commit` is HEAD's."""
    absent = _rules_by_absent_place(index, repository)
    emptied = _emptied(repository, commit, list(absent)) if absent and commit else []
    if not emptied:
        return
    from engram_py.git.file_history import Whereabouts

    rules = {place: index.at(absent[place]).values() for place in emptied}
    lost = {rule.id: place for place in emptied for rule in rules[place] if _needs(rule, place)}
    doubtful = [place for place in emptied if any(rule.id not in lost for rule in rules[place])]
    for place in filter(Whereabouts(repository).renamed_to, doubtful[:_MOST_FOLLOWED]):
        lost |= {rule.id: place for rule in rules[place]}
    if lost:
        memory_id, place = next(iter(lost.items()))
        count = counted(len(lost), "rule has lost its", "rules have lost their")
        yield f"{count} files (#{memory_id}: {clip(place, 80)}): `engram audit --fix`."


def _rules_by_absent_place(index: Index, repository: Repository) -> dict[str, set[int]]:
    rows: defaultdict[str, set[int]] = defaultdict(set)
    for anchor in index.rule_places():
        place = anchor.key if anchor.type == "path" else fixed_part(anchor.value)
        if "\0" in place or os.path.lexists(repository.path(place)):
            continue
        if place not in rows and len(rows) == _MOST_PLACES:
            break
        if repository.relative(place) is not None:
            rows[place].add(anchor.row)
    return rows


def _emptied(repository: Repository, commit: str, places: list[str]) -> list[str]:
    """Those that git had until lately. Kept until the history or what is staged changes."""
    key = "\0".join([commit, *places])
    emptied: list[str] | None = recall(repository, _EMPTIED_FILE, key)
    if emptied is None:
        from engram_py.git.renames import lately_emptied

        git_index = os.path.join(repository.git_dir, "index")
        stamps = stamps_of([git_index, os.path.join(repository.common_dir, "shallow")])
        emptied = sorted(lately_emptied(repository, places))
        remember(repository, _EMPTIED_FILE, emptied, stamps, key)
    return emptied


def _needs(entry: Entry, place: str) -> bool:
    """What was dropped may rightly name deleted files, and so may a ban on editing one."""
    is_dropped = entry.kind in ("attempt", "rejection", "idea")
    return not is_dropped and place in map(fixed_part, entry.memory.places)
