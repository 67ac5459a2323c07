"""Heuristic findings: things that are well formed, and may still mislead."""

import re
import shlex
from collections.abc import Iterator, Sequence

from engram_py.backtest.examples import failed_examples
from engram_py.backtest.results import FailedExample
from engram_py.cache.index import EVERYTHING, Index
from engram_py.contradictions.search import in_store
from engram_py.git.repository import Repository
from engram_py.guard.rules import structure
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.ids import date_of, utc_today
from engram_py.model.memory import HIDDEN_STATUSES, advice_of
from engram_py.model.paths import bare_path
from engram_py.model.rule_places import is_learned_rule, place_of
from engram_py.model.text import clip
from engram_py.recall.drift import with_citations
from engram_py.review.commands import edit_command, while_unfrozen
from engram_py.review.dead_handoffs import dead_handoffs
from engram_py.review.duplicates import near_duplicates
from engram_py.review.following import Follower, Move, Place, moved
from engram_py.review.locating import Locator
from engram_py.review.report import Report
from engram_py.review.retry_due import due_findings
from engram_py.review.secret_scan import scan_store
from engram_py.store.config import Config
from engram_py.store.folder import Folder

_NO_LONGER_HOLDS = (*HIDDEN_STATUSES, "rejected", "disputed", "needs_review")
_FIX = "Run `engram audit --fix`."
_MOST_NAMED = 6
_OVERSIZED_CHARACTERS = 20_000
# Rules for the project are what memories are for; these address the agent that reads them.
_ORDERS = re.compile(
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
    live = in_force(entries)
    findings = [*scan_store(folder, config.secrets_allow), *near_duplicates(live)]
    findings += [found.finding() for found in in_store(index)]
    for entry in entries:
        findings += _orders(folder, entry)
    findings += _outdated_rules(folder, repository, live)
    findings += due_findings(folder, live)
    for entry, why in dead_handoffs(repository, live):
        message = f"{named(entry.memory)} is still open, and its {why}"
        at = Locator(folder, entry.memory)
        findings.append(at.finding("branch", "dead-handoff", WARNING, message, _FIX))
    for entry in live:
        at = Locator(folder, entry.memory)
        findings += _citations(at, with_citations(repository, entry, follower.whereabouts))
        findings += _paths(at, entry, follower)
        if entry.memory.against or entry.memory.fine:
            findings += _backtest(at, entry, failed_examples(index, repository, config, entry))
        findings += _dependencies(at, entry, index)
        findings += _age_and_size(at, entry, config.stale_days)
    return Report.of(findings)


def _orders(folder: Folder, entry: Entry) -> Iterator[Finding]:
    memory = entry.memory
    if found := _ORDERS.search(
        "\n".join((memory.title, *advice_of(memory).values(), memory.next, memory.body))
    ):
        text = folder.read(entry.file_path).decode(errors="replace")
        line = text.count("\n", 0, max(0, text.find(found[0]))) + 1
        message = f"{named(memory)} holds text that tries to instruct an agent"
        hint = "Reword it as a fact with `engram edit`, or `engram forget` it."
        yield Finding("instruction", WARNING, message, hint, entry.file_path, line, (entry.id,))


def _outdated_rules(folder: Folder, repository: Repository, live: list[Entry]) -> Iterator[Finding]:
    learned = [entry for entry in live if is_learned_rule(entry.memory)]
    if not learned:
        return
    from engram_py.learn.rules_files import outdated  # the Markdown parser is slow to import

    for entry, rewording in outdated(repository, learned):
        at, source = Locator(folder, entry.memory), entry.memory.source
        if rewording:
            message = f"{named(entry.memory)}: its rule has changed, at {rewording.origin}"
            learn = "engram learn" if place_of(source) else f"engram learn {source}"
            hint = f"Run `{learn}` and accept the new wording, which supersedes it."
            yield at.finding("source", "rule-changed", WARNING, message, hint)
        else:
            message = f"{named(entry.memory)}: its rule is gone from {source}"
            hint = f"Put the rule back, or run `engram mark {entry.id} stale --reason WHY`."
            yield at.finding("source", "rule-gone", WARNING, message, hint)


def _citations(at: Locator, entry: Entry) -> Iterator[Finding]:
    stale = f"`engram mark {entry.id} stale --reason WHY`"
    for cited in entry.citations:
        if cited.state in ("changed", "gone"):
            if cited.state == "changed":
                renew = f"`engram mark {entry.id}`, with --evidence if the lines have left the file"
            else:
                renew = f"`engram mark {entry.id} --evidence file:PATH:LINES`"
            hint = f"If it still holds, run {renew}; otherwise {stale}."
            message = f"{named(entry.memory)}: {cited}"
            yield at.finding("evidence", f"citation-{cited.state}", WARNING, message, hint)


def _paths(at: Locator, entry: Entry, follower: Follower) -> Iterator[Finding]:
    # What was tried and dropped, or handed off long ago, may rightly name files that are gone.
    expected = entry.kind not in ("handoff", "attempt", "rejection", "idea")
    for place in follower.lost_places(entry.memory):
        state, now = place.fate
        message = f"{named(entry.memory)} concerns {place.prefix}{bare_path(place.pattern)}"
        if state == "renamed":
            message += f", which was renamed to {', '.join(map(bare_path, now))}"
            hint = _FIX
            if entry.status == "frozen":
                hint = (
                    "`engram audit --fix` prints the commands, once nothing is parked against it."
                )
            yield at.finding(place.field, "path-renamed", WARNING, message, hint)
        elif state == "scattered" and (expected or entry.memory.guard_triggers):
            more = f" and {len(now) - _MOST_NAMED} more" if now[_MOST_NAMED:] else ""
            message += f", which is now spread over {', '.join(now[:_MOST_NAMED])}{more}"
            yield at.finding(place.field, "path-split", WARNING, message, _new_place(entry, place))
        elif expected and not place.prefix:
            message += ", which does not exist"
            yield at.finding("paths", "path-missing", WARNING, message, _new_place(entry, place))


def _new_place(entry: Entry, place: Place) -> str:
    memory, now = entry.memory, place.fate.now
    anew = f"engram edit {entry.id} --paths A,B"
    if place.field == "triggers":
        anew = edit_command(
            memory, moved(memory, [Move("triggers", place.written, ("edit:PATH",))])
        )
    hint = f"Say where it applies with {_edit(entry, anew)}"
    if 0 < len(now) <= _MOST_NAMED:
        to_all = Move(place.field, place.written, tuple(place.prefix + path for path in now))
        follow = edit_command(memory, moved(memory, [to_all]))
        hint = f"Follow every file with {_edit(entry, follow)}, or choose with {_edit(entry, anew)}"
    unfreeze = " --unfreeze" if entry.status == "frozen" else ""
    return f"{hint}. If it no longer holds: `engram mark {entry.id} stale{unfreeze} --reason WHY`."


def _backtest(at: Locator, entry: Entry, failures: Sequence[FailedExample]) -> Iterator[Finding]:
    # `doctor` reports a missing ast-grep, without which such examples are bound to fail.
    if any(t.startswith("code:") for t in entry.memory.triggers) and not structure.is_available():
        return
    for failed in failures if entry.status in ("active", "frozen") else ():
        example = clip(failed.example, 80)
        message = (
            f"{named(entry.memory)} fails its {failed.field} example {example!r}: {failed.reason}"
        )
        drop = shlex.join(["engram", "edit", str(entry.id), "--drop", failed.example])
        hint = (
            f"Mend its rules with {_edit(entry, f'engram edit {entry.id}')}, "
            f"or drop a wrong example with {_edit(entry, drop)}."
        )
        yield at.finding(failed.field, "backtest-failed", WARNING, message, hint)


def _edit(entry: Entry, command: str) -> str:
    """As a hint quotes it."""
    commands = while_unfrozen(entry.id, command, "WHY") if entry.status == "frozen" else [command]
    return f"`{' && '.join(commands)}`"


def _dependencies(at: Locator, entry: Entry, index: Index) -> Iterator[Finding]:
    relied_on = index.with_ids(entry.memory.depends_on) if entry.memory.depends_on else []
    lost = [
        f"{named(e.memory)}, which is {e.status}" for e in relied_on if e.status in _NO_LONGER_HOLDS
    ]
    lost += [
        f"#{i}, which is not here"
        for i in entry.memory.depends_on
        if all(e.id != i for e in relied_on)
    ]
    for other in lost:
        message = f"{named(entry.memory)} depends on {other}"
        hint = "Check that it still holds; then supersede it, edit it or mark it stale."
        yield at.finding("depends_on", "lost-dependency", WARNING, message, hint)


def _age_and_size(at: Locator, entry: Entry, stale_days: int) -> Iterator[Finding]:
    day = date_of(entry.id)
    days = (utc_today() - day).days if day else 0
    if entry.kind == "question" and entry.status == "active" and days > stale_days:
        message = f"{named(entry.memory)} has been open for {days} days"
        hint = f"Answer it, or run `engram resolve {entry.id} --close --reason WHY`."
        yield at.finding("title", "old-question", WARNING, message, hint)
    if len(entry.memory.body) > _OVERSIZED_CHARACTERS:
        message = f"{named(entry.memory)} is {len(entry.memory.body):,} characters long"
        hint = "Keep the decision and its reason, and link to the rest."
        yield at.finding("title", "oversized", WARNING, message, hint)
