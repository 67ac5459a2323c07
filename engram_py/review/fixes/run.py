"""Carrying out the fixes, and saying what is left."""

from typing import Any, NamedTuple

from engram_py.cache.access import read_without_personal
from engram_py.cache.index import EVERYTHING, Index
from engram_py.model.finding import Finding
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.resume import compose, written
from engram_py.record.recorder import Recorder
from engram_py.review.audit import audit
from engram_py.review.fixes.plan import Fix, Plan
from engram_py.review.following import Follower
from engram_py.review.report import Report
from engram_py.review.validate import saved_briefings
from engram_py.store.writer import writing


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
    """It never commits, whatever `auto_commit` says: the diff is there to be reviewed."""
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
    """Whether the plan has an answer to it, which the files do not show yet."""
    pending = plan.for_a_person + (plan.fixes if dry_run else [])
    if any((fix.code, fix.file_path) == (finding.code, finding.file_path) for fix in pending):
        return True
    if finding.code in ("secret", "instruction"):
        return False  # a retired memory's file still holds the text
    return dry_run and any(change.target in finding.ids for change in plan.changes)
