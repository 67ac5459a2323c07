"""What may make a briefing less trustworthy than it looks."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, commits_since
from engram_py.model.ids import age, id_at, utc_today
from engram_py.model.memory import MEMORIES_DIR
from engram_py.model.text import clip, counted
from engram_py.recall.resume.parts import handoff_rows

_MOST_FAULTS = 2


def fault_warnings(index: Index) -> Iterator[str]:
    faults = index.faults()
    for fault in faults[:_MOST_FAULTS]:
        yield clip(str(fault), 320)
    if len(faults) > _MOST_FAULTS:
        yield f"{counted(len(faults) - _MOST_FAULTS, 'more fault')}: `engram validate`."


def handoff_warnings(index: Index, repository: Repository, branch: str | None) -> Iterator[str]:
    """Of the handoff that leads the briefing."""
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
