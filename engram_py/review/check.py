"""Enforcing frozen rules on a diff. Only explicit rules fail it; what is inferred is reported."""

from collections.abc import Iterable, Iterator

from engram_py.cache.commits import CommitSource, read_snapshot
from engram_py.cache.index import Filter, Index
from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.guard.facts.action import uncancelled
from engram_py.guard.facts.commits import pieces
from engram_py.guard.facts.gather import in_store
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.paths import concerns
from engram_py.model.text import clip
from engram_py.recall.lineage import family
from engram_py.review.broken_rules import UNFREEZE, broken_rules
from engram_py.review.lost_rules import malformed_triggers, require_frozen_readable
from engram_py.review.report import Report
from engram_py.review.secret_scan import scan
from engram_py.review.span import Span, new_findings
from engram_py.store.config import CONFIG_PATH, parse_config
from engram_py.store.secrets import GUESSED, Secret, find_secrets


def check(objects: Objects, span: Span) -> Report:
    findings = [
        found if found.code in ("duplicate-id", "conflict") else found._replace(severity=WARNING)
        for found in new_findings(objects, span)
    ]
    merged_frozen = read_snapshot(objects, span.merged, _frozen)
    base_frozen = read_snapshot(objects, span.base, _frozen)
    # The base's own files stand whatever the branch did to them, so a rule cannot be deleted.
    rules = span.written | span.base
    lifted = read_snapshot(objects, rules, lambda index: _lifted(index, span, base_frozen))
    findings += _freezes(base_frozen, merged_frozen, lifted)
    rules |= {path: span.merged[path] for path in lifted if path in span.merged}
    code = [change for change in span.files if not in_store(change.path)]
    findings += _escapes(merged_frozen.values(), code)
    findings += malformed_triggers(objects.repository, merged_frozen.values())
    excused = {base_frozen[path].id for path in lifted}
    findings += read_snapshot(objects, rules, lambda i: broken_rules(i, objects, span, excused))
    report = Report.of([*findings, *_secrets(objects, span, code)])
    if report.ok:
        merged = span.merged
        read_snapshot(objects, merged, lambda i: require_frozen_readable(i, objects, merged))
    return report


def _freezes(
    before: dict[str, Entry], after: dict[str, Entry], lifted: dict[str, str]
) -> Iterator[Finding]:
    renumbered = {_apart_from_its_id(e) for path, e in after.items() if path not in before}
    for path, entry in before.items():
        now, name = after.get(path), named(entry.memory)
        if not now and _apart_from_its_id(entry) in renumbered:
            continue
        if path in lifted:
            message = f"this change unfreezes {name}: {lifted[path] or 'no reason given'}"
            yield _about(entry, "unfreeze", WARNING, message, "Make sure that it was agreed.")
        elif not now or now.memory != entry.memory:
            verb = "rewrites" if now else "removes, or lifts the freeze of,"
            hint = f"Restore its files. {UNFREEZE.format(entry.id)}"
            yield _about(entry, "frozen-changed", ERROR, f"this change {verb} frozen {name}", hint)


def _apart_from_its_id(entry: Entry) -> Memory:
    return entry.memory._replace(id=0, file_path="")


def _escapes(frozen: Iterable[Entry], code: list[FileChange]) -> Iterator[Finding]:
    """A rule that names paths stops applying to a file that moves out of them."""
    renamed = [change for change in code if change.old_path != change.path]
    for entry in frozen:
        guarded = [rule[5:] for rule in entry.memory.triggers if rule.startswith("edit:")]
        globs = [*entry.memory.paths, *guarded]
        for change in renamed:
            was, now = (concerns(globs, p) for p in (change.old_path, change.path))
            if was and not now:
                message = f"{change.old_path} moves out of reach of frozen {named(entry.memory)}"
                hint = f"Give the rule the new path. {UNFREEZE.format(entry.id)}"
                yield Finding("frozen-path", WARNING, message, hint, change.path, 1, (entry.id,))
                break


def _frozen(index: Index) -> dict[str, Entry]:
    return {entry.file_path: entry for entry in index.entries(Filter(statuses=["frozen"]))}


def _lifted(index: Index, span: Span, frozen: dict[str, Entry]) -> dict[str, str]:
    """The frozen files for which the change records an unfreeze, each with the reason."""
    added = index.at(index.rows_of_files(span.written.keys() - span.base.keys())).values()
    unfreezes = [e.memory for e in added if e.kind == "change" and e.memory.unfreeze]
    now = {entry.file_path: entry for entry in index.with_ids(e.id for e in frozen.values())}
    lifted = {}
    for path, entry in frozen.items():
        for change in unfreezes:
            superseded = now[path].status == "superseded"
            releases_successor = superseded and change.target in {
                e.id for e in family(index, [entry.id])
            }
            if change.target == entry.id or releases_successor:
                lifted[path] = clip(change.body, 200).rstrip(".")
    return lifted


def _secrets(objects: Objects, span: Span, code: list[FileChange]) -> Iterator[Finding]:
    def allowed(commit: str | None) -> tuple[str, ...]:
        return parse_config(objects.read_path(commit, CONFIG_PATH)).secrets_allow

    # Whatever lies in the store without being a memory is shared all the same.
    code = code + [c for c in span.files if in_store(c.path) and c.path not in span.head]
    before = allowed(span.base_commit) if span.base_commit else ()
    found = list(_secrets_in(objects, span, code, before))
    failing = set(found)
    if found and (now := allowed(span.head_commit)) != before:
        failing = set(_secrets_in(objects, span, code, (*before, *now)))
    # What only this change allows passes, with a word to the reviewer.
    for finding in found:
        yield finding if finding in failing else finding._replace(severity=WARNING)


def _secrets_in(
    objects: Objects, span: Span, code: list[FileChange], allowed: tuple[str, ...]
) -> Iterator[Finding]:
    def held(blob: str) -> list[Secret]:
        return list(_secrets_of(objects, blob, allowed))

    yield from scan(CommitSource(objects, span.written), span.written, allowed)
    second = {change.path: change.old_blob for change in span.second_view or ()}
    for change in code:
        secrets = held(change.new_blob)
        for blob in (change.old_blob, second.get(change.path, "")) if secrets else ():
            secrets = uncancelled(secrets, held(blob), lambda secret: secret.fingerprint)
        yield from (secret.finding(change.path) for secret in secrets)


def _secrets_of(objects: Objects, blob: str, allowed: tuple[str, ...]) -> Iterator[Secret]:
    lines_before = 0
    for text in pieces(objects, blob):
        for secret in find_secrets(text, allowed):
            # Code is full of passwords for local test services.
            if secret.what not in GUESSED:
                yield secret._replace(line=lines_before + secret.line)
        lines_before += text.count("\n")


def _about(entry: Entry, code: str, severity: str, message: str, hint: str) -> Finding:
    return Finding(code, severity, message, hint, entry.file_path, 1, (entry.id,))
