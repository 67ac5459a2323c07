"""`audit --fix`: planning the fixes that need no judgement, and carrying them out."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache.access import read_without_personal
from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.repository import Repository
from engram_py.model.citation import parse_citation
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.model.remedy import shell_line
from engram_py.recall.drift import with_citations
from engram_py.recall.resume import compose, written
from engram_py.record.changes import change_to
from engram_py.record.patching import patched
from engram_py.record.recorder import Recorder
from engram_py.review.audit import audit, in_force
from engram_py.review.commands import edit_command
from engram_py.review.duplicates import folded, redirected, same_words
from engram_py.review.following import Follower, Move, moved
from engram_py.review.lapsed import dead_handoffs
from engram_py.review.report import Report
from engram_py.review.validate import saved_briefings
from engram_py.store.folder import Folder
from engram_py.store.writer import writing

_MOVE_CODES = {"paths": "path-renamed", "triggers": "path-renamed", "evidence": "citation-moved"}


class Fix(NamedTuple):
    code: str
    message: str
    file_path: str
    ids: tuple[int, ...] = ()
    # For a frozen memory: what a person has to run, from the repository's root.
    commands: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"ids": list(self.ids), "commands": list(self.commands)}


class Plan:
    def __init__(self, follower: Follower, repository: Repository, entries: list[Entry]) -> None:
        self.fixes: list[Fix] = []
        self.for_a_person: list[Fix] = []
        # New bytes for existing files, and drafts of changes.
        self.files: dict[str, bytes] = {}
        self.changes: list[Memory] = []
        self._repository, self._follower, self._entries = repository, follower, entries
        self._folder = Folder(repository)
        self._stored = {entry.file_path: entry.memory for entry in entries}
        self._wanted = dict(self._stored)
        self._frozen = {entry.file_path for entry in entries if entry.is_frozen}

        # A change cannot name one of two files that share an id.
        holders = Counter(entry.id for entry in entries)
        live = in_force(entries)
        nameable = [entry for entry in live if holders[entry.id] == 1]
        for entry, why in dead_handoffs(repository, nameable):
            self.changes.append(change_to(entry, "resolved", f"Its {why}."))
            self.fixes.append(_fix("dead-handoff", entry, f"closed, since its {why}"))
        closed = {change.target for change in self.changes}
        for entry in live:
            if entry.id not in closed:
                self._follow(entry)
        for keeper, *copies in same_words(nameable):
            for copy in copies:
                self._fold(keeper, copy)

    def _follow(self, entry: Entry) -> None:
        places = self._follower.place_moves(entry.memory)
        citations = list(self._follower.citation_moves(entry))
        if entry.is_frozen:
            self._ask_a_person(entry, places, citations)
            return
        edited = [moved(entry.memory, places + citations)] if places or citations else []
        if citations and entry.standing.evidence:
            # The evidence in force is that of a change.
            changes = [m for m in self._wanted.values() if m.target == entry.id]
            edited += [moved(m, citations) for m in changes if m.evidence == entry.evidence]
        if self._edit(edited):
            self.fixes += [_fix(_MOVE_CODES[m.field], entry, str(m)) for m in places + citations]

    def _ask_a_person(self, entry: Entry, places: list[Move], citations: list[Move]) -> None:
        commands = []
        # Lifting the freeze, even for a moment, would let a parked memory replace it.
        if places and not any(entry.id in other.standing.opposes for other in self._entries):
            commands.append(edit_command(entry, moved(entry.memory, places)).shell)
        else:
            places = []
        if citations and (renewal := self._renewal(entry, citations)):
            commands.append(renewal)
        else:
            citations = []
        if moves := places + citations:
            fix = _fix(_MOVE_CODES[moves[0].field], entry, "; ".join(map(str, moves)))
            self.for_a_person.append(fix._replace(commands=tuple(commands)))

    def _renewal(self, entry: Entry, citations: list[Move]) -> str | None:
        """Return the `engram mark` command that updates the moved citations.

        None if cited lines have changed, since `mark` would vouch for the new ones.
        """
        evidence = moved(entry.memory._replace(evidence=entry.evidence), citations).evidence
        after = entry._replace(standing=entry.standing._replace(evidence=evidence))
        checked = with_citations(self._repository, after, self._follower.whereabouts).citations
        if any(cited.state in ("changed", "gone") for cited in checked):
            return None
        now = {cited.evidence: f"file:{cited.now}" for cited in checked}
        words = ["engram", "mark", str(entry.id)]
        for text in evidence:
            words += ["--evidence", now.get(str(parse_citation(text)), text)]
        return shell_line(*words)

    def _fold(self, keeper: Entry, copy: Entry) -> None:
        """Merge `copy` into `keeper`.

        The copy is superseded, not deleted: its id still resolves, and no import re-adds it.
        """
        if copy.status in ("frozen", "needs_review") or keeper.expires != copy.expires:
            return
        was_reconfirmed = keeper.standing.evidence or copy.standing.evidence
        if was_reconfirmed and not set(copy.evidence) <= set(keeper.evidence):
            return
        joined = folded(self._wanted[keeper.file_path], self._wanted[copy.file_path])
        if joined is None:
            return
        edited = [joined]
        for entry in self._entries:
            referrer = self._wanted[entry.file_path]
            if copy.id in referrer.cited_ids and entry.file_path != keeper.file_path:
                edited.append(redirected(referrer, copy.id, keeper.id))
        if self._edit(edited):
            self.changes.append(change_to(copy, "superseded", f"Folded into #{keeper.id}."))
            fix = _fix("duplicate", copy, f"folded into #{keeper.id}, which says the same")
            self.fixes.append(fix._replace(ids=(copy.id, keeper.id)))

    def _edit(self, memories: Sequence[Memory]) -> bool:
        """Plan all these edits, or none: return False if one is frozen or needs editing by hand."""
        files = {}
        for memory in memories:
            path = memory.file_path
            if memory != self._wanted[path]:
                data = patched(self._folder.read(path), self._stored[path], memory)
                if data is None or path in self._frozen:
                    return False
                files[path] = data
        self.files |= files
        self._wanted |= {memory.file_path: memory for memory in memories}
        return True


def _fix(code: str, entry: Entry, what: str) -> Fix:
    return Fix(code, f"{named(entry.memory)}: {what}", entry.file_path, (entry.id,))


class Fixed(NamedTuple):
    fixes: list[Fix]
    # Fixes to frozen memories, which are not carried out.
    for_a_person: list[Fix]
    # What still needs a judgement.
    report: Report
    dry_run: bool

    def to_json(self) -> dict[str, Any]:
        return self.report.to_json() | {
            "dry_run": self.dry_run,
            "fixes": [fix.to_json() for fix in self.fixes],
            "frozen": [fix.to_json() for fix in self.for_a_person],
        }


def fix(recorder: Recorder, *, dry_run: bool) -> Fixed:
    """Plan and apply the fixes. Never commits, even with `auto_commit`: the diff needs review."""
    repository = recorder.repository
    follower = Follower(repository)

    def planned(index: Index) -> tuple[Plan, dict[str, int | None]]:
        plan = Plan(follower, repository, index.entries(EVERYTHING))
        edits_shared = any(fix.file_path.startswith(MEMORIES_DIR) for fix in plan.fixes)
        briefings = {
            name: written.budget_in(opening)
            for name, opening in saved_briefings(repository)
            if edits_shared or not opening.startswith(written.stamp_line(index))
        }
        return plan, briefings

    def refresh(index: Index) -> None:
        for name, budget in briefings.items():
            stamp, briefing = written.stamp_line(index), compose.portable_briefing(index, budget)
            written.write_briefing(repository, repository.path(name), stamp, briefing, budget)

    if dry_run:
        plan, briefings = read_without_personal(repository, planned)
    else:
        with writing(repository) as writer:
            plan, briefings = read_without_personal(repository, planned)
            ids = writer.issue_ids(len(plan.changes))
            changes = [
                writer.prepare(recorder.signed(change)._replace(id=id_))
                for change, id_ in zip(plan.changes, ids, strict=True)
            ]
            # Edits first, so that after a kill no copy is retired before its rules are taken over.
            writer.put_all(plan.files | {change.file_path: data for change, data in changes})
            read_without_personal(repository, refresh)
    refreshed = [Fix("stale-briefing", f"{name}: refreshed", name) for name in briefings]
    report = read_without_personal(
        repository, lambda index: audit(index, repository, recorder.config, follower)
    )
    left = [finding for finding in report.findings if not _is_settled(finding, plan, dry_run)]
    return Fixed(plan.fixes + refreshed, plan.for_a_person, Report(left), dry_run)


def _is_settled(finding: Finding, plan: Plan, dry_run: bool) -> bool:
    """Whether the plan has a fix for the finding that is not yet applied."""
    pending = plan.for_a_person + (plan.fixes if dry_run else [])
    if any((fix.code, fix.file_path) == (finding.code, finding.file_path) for fix in pending):
        return True
    if finding.code in ("secret", "instruction"):
        return False  # a retired memory's file still holds the text
    return dry_run and any(change.target in finding.ids for change in plan.changes)
