"""Frozen memories whose files or triggers cannot be understood, so `check` cannot enforce them."""

import re
from collections.abc import Iterable, Iterator

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.objects import Objects, Snapshot
from engram_py.git.repository import Repository
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.errors import EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.memory import Memory
from engram_py.record.rule_syntax import rule_errors

_SAYS_FROZEN = re.compile(rb"(?im)^\W*status\W+frozen\b")


def malformed_triggers(repository: Repository, frozen: Iterable[Entry]) -> Iterator[Finding]:
    """Only a warning: the repair needs a person's unfreeze, which other work cannot wait for."""
    for entry in frozen:
        for field, error in rule_errors(repository, entry.memory):
            if field == "triggers":
                message = f"frozen {named(entry.memory)} was not fully checked: {error.message}"
                path, ids = entry.file_path, (entry.id,)
                yield Finding("unchecked", WARNING, message, error.hint, path, 1, ids)


def require_frozen_readable(index: Index, objects: Objects, snapshot: Snapshot) -> None:
    """Any other unreadable file is for `validate` to report, and holds up nobody's commit."""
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
    """The targets of freezes that no unfreeze has seen. Ids give no order, as clocks differ."""
    saw = {change.id: change.supersedes for change in changes}
    pending = [earlier for change in changes if change.unfreeze for earlier in change.supersedes]
    lifted = set()
    while pending:
        if (earlier := pending.pop()) not in lifted:
            lifted.add(earlier)
            pending += saw.get(earlier, ())
    return {c.target for c in changes if c.status == "frozen" and c.id not in lifted}
