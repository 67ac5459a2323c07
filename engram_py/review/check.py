"""Enforcing frozen rules on a diff. Only explicit rules fail it; what is inferred is reported."""

from collections.abc import Iterable, Iterator

from engram_py.cache.commits import CommitSource, read_snapshot
from engram_py.cache.index import Filter, Index
from engram_py.git.objects import Objects, Snapshot
from engram_py.git.patches import FileChange
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action, Edit
from engram_py.guard.facts.gather import facts_of, in_store
from engram_py.guard.rules.triggers import Firing, fired
from engram_py.guard.verdict import guessed_matches
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.paths import covers
from engram_py.model.quoting import cite, fact
from engram_py.model.text import clip
from engram_py.recall.lineage import family
from engram_py.recall.resume.written import STAMP_OPENING
from engram_py.review.report import Report
from engram_py.review.secret_scan import scan
from engram_py.review.span import Span, new_findings
from engram_py.store.config import CONFIG_PATH, parse_config
from engram_py.store.secrets import GUESSED, find_secrets

_MOST_FILES_INFERRED = 200
_IN_FORCE = ("active", "frozen", "disputed", "proposed", "rejected")
_UNFREEZE = (
    "If a person has agreed, record it: `engram mark {0} active --unfreeze --reason WHY`; "
    "`engram freeze {0}` afterwards keeps the rule in force."
)
_MOST_RELATED = 5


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
    excused = {base_frozen[path].id for path in lifted}
    # An unfreeze excuses this change even if it freezes the rule again.
    findings += [
        found._replace(code="trigger", severity=WARNING, hint="This change unfreezes it.")
        if found.severity == ERROR and found.ids[0] in excused
        else found
        for found in read_snapshot(objects, rules, lambda i: _against_rules(i, objects, span, code))
    ]
    return Report.of([*findings, *_secrets(objects, span, code)])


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
            hint = f"Restore its files. {_UNFREEZE.format(entry.id)}"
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
            was, now = (any(covers(g, p) for g in globs) for p in (change.old_path, change.path))
            if was and not now:
                message = f"{change.old_path} moves out of reach of frozen {named(entry.memory)}"
                hint = f"Give the rule the new path. {_UNFREEZE.format(entry.id)}"
                yield Finding("frozen-path", WARNING, message, hint, change.path, 1, (entry.id,))
                break


def _without_quoted_rules(change: FileChange) -> FileChange:
    """The lines of a saved briefing quote the rules, and so would fire them."""
    number, text = change.added[0] if change.added else (0, "")
    if not (change.path.endswith(".md") and number == 1 and text.startswith(STAMP_OPENING)):
        return change
    own = [line for line in change.added[1:] if not line[1].startswith(("- ", "## ", "[", "("))]
    return change._replace(added=own)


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


def _against_rules(
    index: Index, objects: Objects, span: Span, changes: list[FileChange]
) -> list[Finding]:
    code = {change.path: _without_quoted_rules(change) for change in changes}
    renamed = [change for change in code.values() if change.old_path != change.path]
    edits = [*map(_as_edit, code.values()), *(Edit(c.old_path, deletes=True) for c in renamed)]
    firings = list(fired(index, facts_of(Action(edits=edits), objects.repository)))
    for change in renamed:
        # A file that moves into a rule's paths brings all of its lines with it.
        text = (objects.read(f"{span.head_commit or ''}:{change.path}") or b"").decode(
            errors="replace"
        )
        for entry, firing in fired(
            index, facts_of(Action(edits=[Edit(change.path, text)]), objects.repository)
        ):
            was_outside = not any(covers(path, change.old_path) for path in entry.memory.paths)
            if firing.line and entry.memory.paths and was_outside:
                firings.append((entry, firing))
    found = [
        _fired(entry, f, code.get(f.path)) for entry, f in firings if entry.status in _IN_FORCE
    ]
    return found + _related(
        index, objects.repository, list(code.values()), {finding.ids[0] for finding in found}
    )


def _fired(entry: Entry, firing: Firing, change: FileChange | None) -> Finding:
    added = change.added if change else []
    sought = firing.line.lower() or firing.trigger.partition(":")[2].strip(" *").lower()
    line = next((n for n, text in added if sought in text.lower()), added[0][0] if added else 1)
    frozen = entry.status == "frozen"
    return Finding(
        "frozen-trigger" if frozen else "trigger",
        ERROR if frozen else WARNING,
        f"this fires `{clip(firing.trigger, 80)}`: {_told(entry)}",
        _UNFREEZE.format(entry.id) if frozen else "Take another way, or say what changed.",
        firing.path,
        line,
        (entry.id,),
    )


def _related(
    index: Index, repository: Repository, code: list[FileChange], reported: set[int]
) -> list[Finding]:
    """Each memory once, where it matches best; a large diff resembles everything a little."""
    matches = [
        (match, change)
        for change in code[:_MOST_FILES_INFERRED]
        for match in guessed_matches(index, facts_of(Action(edits=[_as_edit(change)]), repository))
        if match.verdict and match.entry.id not in reported
    ]
    best: dict[int, Finding] = {}
    for match, change in sorted(matches, key=lambda pair: (-pair[0].verdict, -pair[0].strength)):
        message = f"{match.reason}, so this may bear on it: {_told(match.entry)}"
        line = change.added[0][0] if change.added else 1
        found = Finding(
            "related", WARNING, message, "Check that it fits.", change.path, line, (match.entry.id,)
        )
        best.setdefault(match.entry.id, found)
    return list(best.values())[:_MOST_RELATED]


def _as_edit(change: FileChange) -> Edit:
    added, removed = (
        "\n".join(text for _, text in side) for side in (change.added, change.removed)
    )
    return Edit(change.path, None if change.deleted else added, removed, change.deleted)


def _secrets(objects: Objects, span: Span, code: list[FileChange]) -> Iterator[Finding]:
    def allowed(commit: str | None) -> tuple[str, ...]:
        return parse_config(objects.read(f"{commit or ''}:{CONFIG_PATH}") or b"").secrets_allow

    before = allowed(span.base_commit) if span.base_commit else ()
    failing = set(_secrets_in(objects, span.written, code, (*before, *allowed(span.head_commit))))
    # What only this change allows passes, with a word to the reviewer.
    for finding in _secrets_in(objects, span.written, code, before):
        yield finding if finding in failing else finding._replace(severity=WARNING)


def _secrets_in(
    objects: Objects, written: Snapshot, code: list[FileChange], allowed: tuple[str, ...]
) -> Iterator[Finding]:
    yield from scan(CommitSource(objects, written), written, allowed)
    for change in code:
        for secret in find_secrets("\n".join(text for _, text in change.added), allowed):
            # Code is full of passwords for local test services.
            if secret.what not in GUESSED:
                yield secret._replace(line=change.added[secret.line - 1][0]).finding(change.path)


def _told(entry: Entry) -> str:
    return f"{fact(entry)} {cite(entry, [entry.kind, *entry.labels])}"


def _about(entry: Entry, code: str, severity: str, message: str, hint: str) -> Finding:
    return Finding(code, severity, message, hint, entry.file_path, 1, (entry.id,))
