"""What to tell the author of new files: their status, what they replace, and any warnings."""

from collections.abc import Sequence

from engram_py.cache import access
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry, Standing, status_on
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.model.ids import utc_today
from engram_py.model.memory import Memory
from engram_py.record.advice import advice
from engram_py.record.recorded import Recorded
from engram_py.record.trial import try_new


def assess(repository: Repository, written: Sequence[Memory], *, backtest: bool) -> list[Recorded]:
    """The files are saved by now, so a cache that cannot be read only costs some warnings."""
    linked, findings = _linked(repository, written)
    findings += _contradictions(repository, written)
    # A personal memory may share its id with one of the repository's.
    entries = [*map(_on_its_own, written), *linked]
    known = {(entry.id, entry.memory.personal): entry for entry in entries}
    trials = try_new(repository, written) if backtest else [[] for _ in written]
    assessed = []
    for memory, trial in zip(written, trials, strict=True):
        entry = known[memory.id, memory.personal]
        disputes = [f.brief for f in findings if {entry.id, entry.memory.target} & set(f.ids)]
        named = [(id_, memory.personal) for id_ in memory.supersedes]
        replaced = [known[key] for key in named if key in known]
        assessed.append(
            Recorded(
                entry,
                warnings=[*disputes, *advice(repository, entry, replaced), *trial],
                replaced=[older for older in replaced if older.status == "superseded"],
            )
        )
    return assessed


def _on_its_own(memory: Memory) -> Entry:
    """As it stands if no other memory bears on it."""
    standing = Standing(memory.status or "active")
    return Entry(memory, standing, status_on(utc_today(), memory, standing))


def _linked(repository: Repository, written: Sequence[Memory]) -> tuple[list[Entry], list[Finding]]:
    """They and what they link to, and the store's findings. Without links, nothing is read."""
    if links := [other for memory in written for other in memory.links]:
        ids = [*(memory.id for memory in written), *links]
        with logged(repository, "assessing a new memory", EngramError):
            return access.read(repository, lambda index: (index.with_ids(ids), index.findings()))
    return [], []


def _contradictions(repository: Repository, written: Sequence[Memory]) -> list[Finding]:
    if any(
        memory.instead or memory.triggers or memory.target or "`" in memory.title + memory.body
        for memory in written
    ):
        from engram_py.guard.contradictions import brought_by

        paths = [memory.file_path for memory in written]
        with logged(repository, "assessing a new memory", EngramError):
            return access.read(repository, lambda index: brought_by(index, repository, paths))
    return []
