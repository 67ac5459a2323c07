"""What a change does to frozen memories, and frozen memories that are malformed or unreadable."""

import re
from collections.abc import Iterable, Iterator

from engram_py.cache.index import EVERYTHING, Filter, Index
from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects, Snapshot
from engram_py.git.repository import Repository
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.errors import EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.model.triggers import Trigger
from engram_py.recall.history import family
from engram_py.record.rule_syntax import rule_errors
from engram_py.review.broken_rules import UNFREEZE
from engram_py.review.span import Span
from engram_py.text.globs import concerns
from engram_py.text.lines import clip

_SAYS_FROZEN = re.compile(rb"(?im)^\W*status\W+frozen\b")


def changed_freezes(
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
        elif not now or _as_a_rule(now) != _as_a_rule(entry):
            verb = "rewrites" if now else "removes, or lifts the freeze of,"
            hint = f"Restore its files. {UNFREEZE.format(entry.id)}"
            yield _about(entry, "frozen-changed", ERROR, f"this change {verb} frozen {name}", hint)


def _as_a_rule(entry: Entry) -> Memory:
    """Return the memory without `source_topics`, which a freeze does not cover."""
    return entry.memory._replace(source_topics=())


def _apart_from_its_id(entry: Entry) -> Memory:
    return entry.memory._replace(id=0, file_path="")


def moves_out_of_reach(frozen: Iterable[Entry], code: list[FileChange]) -> Iterator[Finding]:
    """A rule that names paths stops applying to a file that moves out of them."""
    renamed = [change for change in code if change.old_path != change.path]
    for entry in frozen:
        guarded = [t.pattern for t in map(Trigger.parse, entry.memory.triggers) if t.type == "edit"]
        globs = [*entry.memory.paths, *guarded]
        for change in renamed:
            was, now = (concerns(globs, p) for p in (change.old_path, change.path))
            if was and not now:
                message = f"{change.old_path} moves out of reach of frozen {named(entry.memory)}"
                hint = f"Give the rule the new path. {UNFREEZE.format(entry.id)}"
                yield Finding("frozen-path", WARNING, message, hint, change.path, 1, (entry.id,))
                break


def frozen_by_path(index: Index) -> dict[str, Entry]:
    return {entry.file_path: entry for entry in index.entries(Filter(statuses=["frozen"]))}


def lifted_freezes(index: Index, span: Span, frozen: dict[str, Entry]) -> dict[str, str]:
    """The frozen files for which the change records an unfreeze, each with the reason."""
    added = index.at(index.rows_of_files(span.written.keys() - span.base.keys())).values()
    unfreezes = [e.memory for e in added if e.kind == "change" and e.memory.unfreeze]
    now = {entry.file_path: entry for entry in index.with_ids(e.id for e in frozen.values())}
    lifted = {}
    for path, entry in frozen.items():
        for change in unfreezes:
            superseded = now[path].status == "superseded"
            relatives = family(index, [entry.id]) if superseded else []
            releases_successor = any(relative.id == change.target for relative in relatives)
            if change.target == entry.id or releases_successor:
                lifted[path] = clip(change.body, 200).rstrip(".")
    return lifted


def _about(entry: Entry, code: str, severity: str, message: str, hint: str) -> Finding:
    return Finding(code, severity, message, hint, entry.file_path, 1, (entry.id,))


def malformed_triggers(repository: Repository, frozen: Iterable[Entry]) -> Iterator[Finding]:
    """Yield only warnings: a repair needs a person's unfreeze, and must not block other work."""
    for entry in frozen:
        for field, error in rule_errors(repository, entry.memory):
            if field == "triggers":
                message = f"frozen {named(entry.memory)} was not fully checked: {error.message}"
                path, ids = entry.file_path, (entry.id,)
                yield Finding("unchecked", WARNING, message, error.hint, path, 1, ids)


def require_frozen_readable(index: Index, objects: Objects, snapshot: Snapshot) -> None:
    """Raise if a frozen memory is unreadable. Other bad files are left to `validate`."""
    faults = {f.file_path: f for f in index.findings() if f.severity == ERROR and not f.ids}
    if not faults:
        return
    entries = index.entries(EVERYTHING)
    readable = {entry.file_path for entry in entries}
    frozen_ids = tuple(map(str, _frozen_by([e.memory for e in entries if e.kind == "change"])))
    for path, fault in faults.items():
        if path in readable or path not in snapshot or not snapshot[path].is_regular:
            continue
        was_frozen = path.rpartition("/")[2].startswith(frozen_ids)
        # Without its zero bytes, UTF-16 reads as ASCII.
        if was_frozen or _SAYS_FROZEN.search(objects.read(snapshot[path].oid).replace(b"\0", b"")):
            raise EnvironmentProblem(
                f"a frozen rule was not checked: {path}: {fault.message}",
                hint=f"{fault.hint} Make that repair part of this change.",
            )


def _frozen_by(changes: list[Memory]) -> set[int | None]:
    """Return the ids still frozen, going by links: ids give no order, as clocks differ."""
    saw = {change.id: change.supersedes for change in changes}
    pending = [earlier for change in changes if change.unfreeze for earlier in change.supersedes]
    lifted = set()
    while pending:
        if (earlier := pending.pop()) not in lifted:
            lifted.add(earlier)
            pending += saw.get(earlier, ())
    return {c.target for c in changes if c.status == "frozen" and c.id not in lifted}
