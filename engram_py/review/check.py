"""Enforcing frozen rules on a diff. Only explicit rules fail it; what is inferred is reported."""

from engram_py.actions.gather import in_store
from engram_py.cache.commits import read_snapshot
from engram_py.git.objects import Objects
from engram_py.model.finding import WARNING
from engram_py.review.added_secrets import added_secrets
from engram_py.review.broken_rules import broken_rules
from engram_py.review.freezes import (
    changed_freezes,
    frozen_by_path,
    lifted_freezes,
    moves_out_of_reach,
)
from engram_py.review.lost_rules import malformed_triggers, require_frozen_readable
from engram_py.review.quoted_rules import findings_of_branch
from engram_py.review.report import Report
from engram_py.review.span import Span, new_findings


def check(objects: Objects, span: Span, *, strict: bool = False) -> Report:
    findings = [
        found if found.code in ("duplicate-id", "conflict") else found._replace(severity=WARNING)
        for found in new_findings(objects, span)
    ]
    merged_frozen = read_snapshot(objects, span.merged, frozen_by_path)
    base_frozen = read_snapshot(objects, span.base, frozen_by_path)
    # The base's own files stand whatever the branch did to them, so a rule cannot be deleted.
    rules = span.written | span.base
    lifted = read_snapshot(objects, rules, lambda index: lifted_freezes(index, span, base_frozen))
    findings += changed_freezes(base_frozen, merged_frozen, lifted)
    rules |= {path: span.merged[path] for path in lifted if path in span.merged}
    code = [change for change in span.files if not in_store(change.path)]
    findings += moves_out_of_reach(merged_frozen.values(), code)
    findings += malformed_triggers(objects.repository, merged_frozen.values())
    excused = {base_frozen[path].id for path in lifted}
    findings += read_snapshot(
        objects, rules, lambda i: broken_rules(i, objects, span, excused, strict=strict)
    )
    findings += read_snapshot(objects, span.merged, lambda i: findings_of_branch(i, objects, span))
    report = Report.of([*findings, *added_secrets(objects, span, code)])
    if report.ok:
        merged = span.merged
        read_snapshot(objects, merged, lambda i: require_frozen_readable(i, objects, merged))
    return report
