"""What may make a briefing less trustworthy than it looks."""

import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, commits_since
from engram_py.model.entry import Entry
from engram_py.model.ids import age, id_at, utc_today
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.resume.parts import handoff_rows
from engram_py.store.remembered import recall, remember, stamps_of
from engram_py.text.globs import fixed_part
from engram_py.text.lines import clip, counted

_MOST_FAULTS = 2

# Bounds on what a briefing asks of git.
_MOST_PLACES = 100
_MOST_FOLLOWED = 3
_EMPTIED_FILE = "emptied.json"


def fault_warnings(index: Index) -> Iterator[str]:
    faults = index.faults()
    for fault in faults[:_MOST_FAULTS]:
        yield clip(str(fault), 320)
    if len(faults) > _MOST_FAULTS:
        yield f"{counted(len(faults) - _MOST_FAULTS, 'more fault')}: `engram validate`."


def handoff_warnings(index: Index, repository: Repository, branch: str | None) -> Iterator[str]:
    """Warn if the briefing's first handoff is old, behind HEAD or from another branch."""
    if not (leading := handoff_rows(index, branch)[:1]):
        return
    [handoff] = index.at(leading).values()
    written = age(handoff.id, utc_today())
    distance = commits_since(repository, handoff.memory.commit)
    if distance:
        yield f"The handoff was written {written}, {counted(distance, 'commit')} behind HEAD."
    elif written not in ("today", "undated"):
        yield f"The handoff was written {written}."
    if handoff.memory.branch not in ("", branch):
        yield f"The handoff is from the branch {clip(handoff.memory.branch, 60)}, not this one."


def store_warnings(index: Index, work: WorkState, stale_days: int) -> Iterator[str]:
    cutoff = id_at(datetime.combine(utc_today() - timedelta(min(stale_days, 36_500)), time()))
    if old := index.count(Filter(kinds=["question"], statuses=["active"], before=cutoff)):
        yield (
            f"{counted(old, 'open question is', 'open questions are')} over {stale_days} days old: "
            "`engram list --kind question --status active`."
        )
    if expired := index.count(Filter(statuses=["expired"])):
        yield (
            f"{counted(expired, 'memory has', 'memories have')} expired: "
            "`engram list --status expired`."
        )
    if loose := sum(path.startswith(MEMORIES_DIR + "/") for path in work.uncommitted):
        yield f"{counted(loose, 'memory file is', 'memory files are')} not committed."
    if work.unpushed_memories:
        yield f"{counted(work.unpushed_memories, 'memory file is', 'memory files are')} not pushed."


def lost_file_warnings(index: Index, repository: Repository, commit: str | None) -> Iterator[str]:
    """Warn of rules whose files are gone. Git runs only if a path is missing; `commit` is HEAD."""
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
    """Return the `places` that git tracked until lately. Cached until git's HEAD or index moves."""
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
    """Whether the memory needs `place` to exist.

    Attempts, rejections, ideas and bans on editing a file may rightly name deleted files.
    """
    is_dropped = entry.kind in ("attempt", "rejection", "idea")
    return not is_dropped and place in map(fixed_part, entry.memory.places)
