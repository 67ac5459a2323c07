"""Heuristic findings: things that are well formed, and may still mislead."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.command import ask_git, split_records
from engram_py.git.file_history import BulkWhereabouts
from engram_py.git.repository import Repository
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.ids import date_of, utc_today
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.paths import bare_path, composed, fixed_part, lookup_keys
from engram_py.model.rule_places import is_learned_rule, place_of
from engram_py.recall.drift import with_citations
from engram_py.review.duplicates import near_duplicates
from engram_py.review.locating import Locator
from engram_py.review.report import Report
from engram_py.review.retry_due import due_findings
from engram_py.review.secret_scan import scan_store
from engram_py.store.config import Config
from engram_py.store.folder import Folder

_NO_LONGER_HOLDS = (*HIDDEN_STATUSES, "rejected", "disputed", "needs_review")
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


def audit(index: Index, repository: Repository, config: Config) -> Report:
    folder = Folder(repository)
    entries = index.entries(EVERYTHING)
    live = [
        e for e in entries if e.kind != "change" and e.status not in (*HIDDEN_STATUSES, "resolved")
    ]
    findings = [*scan_store(folder, config.secrets_allow), *near_duplicates(live)]
    for entry in entries:
        findings += _orders(folder, entry)
    findings += _outdated_rules(folder, repository, live)
    findings += due_findings(folder, live)
    tree = _Tree(repository)
    for entry in live:
        at = Locator(folder, entry.memory)
        findings += _citations(at, with_citations(repository, entry, tree.whereabouts))
        findings += _paths(at, entry, tree)
        findings += _dependencies(at, entry, index)
        findings += _age_and_size(at, entry, config.stale_days)
    return Report.of(findings)


def _orders(folder: Folder, entry: Entry) -> Iterator[Finding]:
    memory = entry.memory
    if found := _ORDERS.search(
        "\n".join((memory.title, memory.instead, memory.retry_unless, memory.next, memory.body))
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


class _Tree:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.whereabouts = BulkWhereabouts(repository)

    @cached_property
    def _places(self) -> set[str]:
        """Every file, and every folder above one."""
        listed = ask_git(
            self.repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard"
        )
        return {place for file in split_records(listed) for place in lookup_keys(composed(file))}

    def lacks(self, pattern: str) -> bool:
        """A sparse checkout lacks files on disk that git has; a glob may be for files to come."""
        fixed = fixed_part(pattern)
        if self.repository.relative(fixed) is None or os.path.lexists(self.repository.path(fixed)):
            return False
        return fixed not in self._places


def _paths(at: Locator, entry: Entry, tree: _Tree) -> Iterator[Finding]:
    # What was tried and dropped, or handed off long ago, may rightly name files that are gone.
    expected = entry.kind not in ("handoff", "attempt", "rejection", "idea")
    for path in filter(tree.lacks, map(bare_path, entry.memory.places)):
        hint = (
            f"Give all its paths anew with `engram edit {entry.id} --paths A,B`, or mark it stale."
        )
        if new := tree.whereabouts.renamed_to(fixed_part(path)):
            message = f"{named(entry.memory)} concerns {path}, which was renamed to {new}"
            yield at.finding("paths", "path-renamed", WARNING, message, hint)
        elif expected:
            message = f"{named(entry.memory)} concerns {path}, which does not exist"
            yield at.finding("paths", "path-missing", WARNING, message, hint)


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
