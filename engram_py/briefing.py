"""The briefing, for a session here or for a file."""

import os

from engram_py.cache.index import Index
from engram_py.git.state import start_work_state
from engram_py.install.lapses import find_lapses
from engram_py.learn.lost_notice import lost_warnings
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.recall.reader import Reader
from engram_py.recall.resume.briefing import Briefing
from engram_py.recall.resume.compose import Request, local_briefing, portable_briefing
from engram_py.review.comparison import review_warnings


def resume(
    reader: Reader,
    *,
    task: str,
    budget: int | None,
    fast: bool,
    stale_days: int | None,
    file: str,
    host: str,
) -> Briefing:
    repository = reader.repository
    if stale_days is None:
        stale_days = reader.config.stale_days
    place = _place(reader, file)
    request = Request(task, budget, fast, stale_days, place, _related(reader, task), host)
    work = start_work_state(repository)

    def brief(index: Index) -> Briefing:
        faults = [*find_lapses(repository), *reader.config.findings[:1]]
        notes = [*map(str, faults), *review_warnings(index, repository)]
        # Said only once, so it goes ahead of what a small budget would cut.
        notes = [*lost_warnings(index, repository), *notes]
        return local_briefing(index, repository, work(), request, notes)

    briefing = reader.read(brief)
    return briefing._replace(faults=tuple(reader.warnings))


def write_briefing(reader: Reader, path: str, budget: int | None) -> Briefing:
    from engram_py.recall.resume import written

    stamp, briefing = reader.read(
        lambda index: (written.stamp_line(index), portable_briefing(index, budget)), personal=False
    )
    saved_as = os.path.join(reader.start, path)
    written.write_briefing(reader.repository, saved_as, stamp, briefing, budget)
    return briefing._replace(faults=tuple(reader.warnings))


def _place(reader: Reader, file: str) -> str:
    """Return `file`, or else the starting folder, relative to the root."""
    place = reader.repository.as_typed(file or os.curdir, reader.start)
    if place is None and file:
        hint = f"Give a file or folder under {reader.repository.root}."
        raise EngramError(f"{file} is outside this repository", hint=hint)
    return place or ""


def _related(reader: Reader, task: str) -> list[Entry]:
    if not task:
        return []
    from engram_py.guard.judging import related

    return [match.entry for match in related(reader, task)]
