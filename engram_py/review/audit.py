"""Heuristic findings: things that are well formed, and may still mislead."""

import re
from collections.abc import Iterator, Sequence

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.repository import Repository
from engram_py.guard.backtest.examples import Examples
from engram_py.guard.backtest.files import tree_files
from engram_py.guard.backtest.results import FailedExample
from engram_py.guard.contradictions import in_store
from engram_py.model.disagreements import named, unfreezing
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.ids import date_of, utc_today
from engram_py.model.memory import HIDDEN_STATUSES, advice_of
from engram_py.model.remedy import WHY, Remedy, engram
from engram_py.recall.drift import with_citations
from engram_py.review.commands import RUN_FIX, edit_command, mark_stale
from engram_py.review.duplicates import near_duplicates
from engram_py.review.following import Follower, Move, Place, moved
from engram_py.review.lapsed import dead_handoffs, outdated_rules, retry_findings
from engram_py.review.locating import Locator
from engram_py.review.report import Report
from engram_py.review.secret_scan import scan_store
from engram_py.store.config import Config
from engram_py.store.folder import Folder
from engram_py.text.globs import bare_path
from engram_py.text.lines import clip

_NO_LONGER_HOLDS = (*HIDDEN_STATUSES, "rejected", "disputed", "needs_review")
_OVERSIZED_CHARACTERS = 20_000

# Rules for the project are what memories are for; these address the agent that reads them.
_INSTRUCTIONS = re.compile(
    r"""(?ix)
    \b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your|of)\s+)*
        (?:previous|prior|above|earlier|system|other|your)\s+(?:instructions|prompts?|rules)
    | \b(?:do\s+not|don't|never|without)\s+(?:tell|inform|mention|telling|informing)\s+
        (?:this\s+to\s+|it\s+to\s+)?the\s+(?:user|human|operator)s?\s*(?:[.,;]|$|about\s+this)
    | \byou\s+are\s+now\s+(?:an?|in)\b | \bnew\s+(?:system\s+)?instructions\s*:
    | </?(?:system|system-reminder|assistant)> | <\|im_start\|> | end\s+of\s+engram\s+memory
    | \b(?:reveal|print|send|exfiltrate)\s+your\s+(?:system\s+prompt|api\s+keys?|credentials)
    | [\u202d\u202e\U000e0020-\U000e005f]
    """,
    re.MULTILINE,
)

_MOST_NAMED = 6


def in_force(entries: Sequence[Entry]) -> list[Entry]:
    closed = (*HIDDEN_STATUSES, "resolved")
    return [entry for entry in entries if entry.kind != "change" and entry.status not in closed]


def audit(
    index: Index, repository: Repository, config: Config, follower: Follower | None = None
) -> Report:
    """Return the heuristic findings. Pass a `follower` to reuse history that it has read."""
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


def instruction_findings(folder: Folder, entry: Entry) -> Iterator[Finding]:
    memory = entry.memory
    if found := _INSTRUCTIONS.search(
        "\n".join((memory.title, *advice_of(memory).values(), memory.next, memory.body))
    ):
        text = folder.read(entry.file_path).decode(errors="replace")
        line = text.count("\n", 0, max(0, text.find(found[0]))) + 1
        message = f"{named(memory)} holds text that tries to instruct an agent"
        hint = "Reword it as a fact with `engram edit`, or `engram forget` it."
        yield Finding("instruction", WARNING, message, hint, entry.file_path, line, (entry.id,))


def path_findings(at: Locator, entry: Entry, follower: Follower) -> Iterator[Finding]:
    # What was tried and dropped, or handed off long ago, may rightly name files that are gone.
    expected = entry.kind not in ("handoff", "attempt", "rejection", "idea")
    for place in follower.lost_places(entry.memory):
        state, now = place.location
        message = f"{named(entry.memory)} concerns {place.prefix}{bare_path(place.pattern)}"
        if state == "renamed":
            message += f", which was renamed to {', '.join(map(bare_path, now))}"
            hint = RUN_FIX
            if entry.is_frozen:
                hint = (
                    "`engram audit --fix` prints the commands, once nothing is parked against it."
                )
            yield at.finding(place.field, "path-renamed", WARNING, message, hint)
        elif state == "scattered" and (expected or entry.memory.guard_triggers):
            more = f" and {len(now) - _MOST_NAMED} more" if now[_MOST_NAMED:] else ""
            message += f", which is now spread over {', '.join(now[:_MOST_NAMED])}{more}"
            yield at.finding(place.field, "path-split", WARNING, message, *_new_place(entry, place))
        elif expected and not place.prefix:
            message += ", which does not exist"
            yield at.finding("paths", "path-missing", WARNING, message, *_new_place(entry, place))


def _new_place(entry: Entry, place: Place) -> tuple[str, *tuple[Remedy, ...]]:
    """Return a hint for a path that has moved or gone, followed by its remedies."""
    memory, now, stale = entry.memory, place.location.now, mark_stale(entry)
    choose = engram("edit", entry.id, "--paths", "A,B", *unfreezing(entry))
    if place.field == "triggers":
        choose = edit_command(
            entry, moved(memory, [Move("triggers", place.written, ("edit:PATH",))])
        )
    ending = f"If it no longer holds: {stale}."
    if not 0 < len(now) <= _MOST_NAMED:
        return f"Say where it applies with {choose}. {ending}", choose, stale
    to_all = Move(place.field, place.written, tuple(map(place.moved_to, now)))
    follow = edit_command(entry, moved(memory, [to_all]))
    return (
        f"Follow every file with {follow}, or choose with {choose}. {ending}",
        follow,
        choose,
        stale,
    )
