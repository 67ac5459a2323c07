"""Heuristic findings: things that are well formed, and may still mislead."""

from collections.abc import Iterator, Sequence

from engram_py.backtest.examples import Examples
from engram_py.backtest.files import tree_files
from engram_py.backtest.results import FailedExample
from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.repository import Repository
from engram_py.guard.contradictions import in_store
from engram_py.model.disagreements import named, unfreezing
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.ids import date_of, utc_today
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.remedy import WHY, engram
from engram_py.model.text import clip
from engram_py.recall.drift import with_citations
from engram_py.review.commands import RUN_FIX, mark_stale
from engram_py.review.dead_handoffs import dead_handoffs
from engram_py.review.duplicates import near_duplicates
from engram_py.review.following import Follower
from engram_py.review.instructions import instruction_findings
from engram_py.review.locating import Locator
from engram_py.review.lost_paths import path_findings
from engram_py.review.quoted_rules import outdated_rules
from engram_py.review.report import Report
from engram_py.review.retry_due import retry_findings
from engram_py.review.secret_scan import scan_store
from engram_py.store.config import Config
from engram_py.store.folder import Folder

_NO_LONGER_HOLDS = (*HIDDEN_STATUSES, "rejected", "disputed", "needs_review")
_OVERSIZED_CHARACTERS = 20_000


def in_force(entries: Sequence[Entry]) -> list[Entry]:
    closed = (*HIDDEN_STATUSES, "resolved")
    return [entry for entry in entries if entry.kind != "change" and entry.status not in closed]


def audit(
    index: Index, repository: Repository, config: Config, follower: Follower | None = None
) -> Report:
    """Give a `follower` that has read the history already."""
    follower = follower or Follower(repository)
    folder = Folder(repository)
    entries = index.entries(EVERYTHING)
    live, files = in_force(entries), tree_files(repository)
    findings = [*scan_store(folder, config.secrets_allow), *near_duplicates(live)]
    findings += [found.finding() for found in in_store(index, repository)]
    for entry in entries:
        findings += instruction_findings(folder, entry)
    findings += outdated_rules(folder, live)
    findings += retry_findings(folder, live)
    for entry, why in dead_handoffs(repository, live):
        message = f"{named(entry.memory)} is still open, and its {why}"
        at = Locator(folder, entry.memory)
        findings.append(at.finding("branch", "dead-handoff", WARNING, message, RUN_FIX))
    for entry in live:
        at = Locator(folder, entry.memory)
        findings += _citations(at, with_citations(repository, entry, follower.whereabouts))
        findings += path_findings(at, entry, follower)
        if entry.memory.against or entry.memory.fine:
            findings += _backtest(
                at, entry, Examples(repository, entry.memory, files).failures_of_triggers()
            )
        findings += _dependencies(at, entry, index)
        findings += _age_and_size(at, entry, config.stale_days)
    return Report.of(findings)


def _citations(at: Locator, entry: Entry) -> Iterator[Finding]:
    stale = mark_stale(entry)
    for cited in entry.citations:
        if cited.state == "changed":
            renew, aside = (
                engram("mark", entry.id),
                ", with --evidence if the lines have left the file",
            )
        elif cited.state == "gone":
            renew, aside = engram("mark", entry.id, "--evidence", "file:PATH:LINES"), ""
        else:
            continue
        hint = f"If it still holds, run {renew}{aside}; otherwise {stale}."
        message = f"{named(entry.memory)}: {cited}"
        yield at.finding(
            "evidence", f"citation-{cited.state}", WARNING, message, hint, renew, stale
        )


def _backtest(at: Locator, entry: Entry, failures: Sequence[FailedExample]) -> Iterator[Finding]:
    if entry.status not in ("active", "frozen"):
        return
    for failed in failures:
        example = clip(failed.example, 80)
        message = (
            f"{named(entry.memory)} fails its {failed.field} example {example!r}: {failed.reason}"
        )
        mend = engram("edit", entry.id, *unfreezing(entry))
        drop = engram("edit", entry.id, "--drop", failed.example, *unfreezing(entry))
        hint = f"Mend its rules with {mend}, or drop a wrong example with {drop}."
        yield at.finding(failed.field, "backtest-failed", WARNING, message, hint, mend, drop)


def _dependencies(at: Locator, entry: Entry, index: Index) -> Iterator[Finding]:
    relied_on = index.with_ids(entry.memory.depends_on) if entry.memory.depends_on else []
    present = {other.id for other in relied_on}
    lost = [
        f"{named(e.memory)}, which is {e.status}" for e in relied_on if e.status in _NO_LONGER_HOLDS
    ]
    lost += [f"#{id_}, which is not here" for id_ in entry.memory.depends_on if id_ not in present]
    for other in lost:
        message = f"{named(entry.memory)} depends on {other}"
        hint = "Check that it still holds; then supersede it, edit it or mark it stale."
        yield at.finding("depends_on", "lost-dependency", WARNING, message, hint)


def _age_and_size(at: Locator, entry: Entry, stale_days: int) -> Iterator[Finding]:
    day = date_of(entry.id)
    days = (utc_today() - day).days if day else 0
    if entry.kind == "question" and entry.status == "active" and days > stale_days:
        message = f"{named(entry.memory)} has been open for {days} days"
        close = engram("resolve", entry.id, "--close", *WHY)
        yield at.finding(
            "title", "old-question", WARNING, message, f"Answer it, or run {close}.", close
        )
    if len(entry.memory.body) > _OVERSIZED_CHARACTERS:
        message = f"{named(entry.memory)} is {len(entry.memory.body):,} characters long"
        hint = "Keep the decision and its reason, and link to the rest."
        yield at.finding("title", "oversized", WARNING, message, hint)
