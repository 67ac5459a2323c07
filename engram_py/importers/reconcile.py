"""From drafts of any format to the files to write, given what earlier imports left."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.importers.adr.names import name_of
from engram_py.importers.draft import (
    Batch,
    Draft,
    ImportReport,
    Link,
    Note,
    Origin,
    Skipped,
    origin_of,
)
from engram_py.importers.sources import EXTERNAL
from engram_py.model.citation import parse_citation
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import KEPT_BY_IMPORT
from engram_py.model.ids import DIGITS, date_of, following, imported_id
from engram_py.model.memory import HIDDEN_STATUSES, Memory
from engram_py.model.rule_places import is_learned_rule
from engram_py.model.status import assess
from engram_py.record.patching import patched
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_memory
from engram_py.store.render import field_line, render
from engram_py.store.writer import Writer
from engram_py.text.globs import fixed_part

_DIGITS = 12
# Renumbering a file is no edit, and nor is adding what a later import carries over.
_UNHASHED = re.compile(
    rf"^(?:id|source_hash):.*\n|^(?:{'|'.join(KEPT_BY_IMPORT)}):.*\n(?:(?:[ \t]|- ).*\n)*",
    re.MULTILINE,
)
_PATHS = re.compile(r"^paths:.*\n(?:(?:[ \t]|- ).*\n)*", re.MULTILINE)


class Plan(NamedTuple):
    report: ImportReport
    # The bytes for each file path.
    files: dict[str, bytes]
    # Files to remove, because their records have become private or shared.
    withdrawn: Sequence[str] = ()


def reconcile(batch: Batch, existing: Sequence[Memory], writer: Writer) -> Plan:
    """Checks everything and writes nothing."""
    return _Reconciler(existing, writer).plan(batch)


class _Reconciler:
    def __init__(self, existing: Sequence[Memory], writer: Writer) -> None:
        self.writer = writer
        self.unreadable: dict[str, str] = {}
        memories = self._caught_up(existing)
        self.standings = assess(memories).standings
        oldest_last = sorted(memories, key=lambda m: (m.id, m.file_path), reverse=True)
        imported = (m for m in oldest_last if m.source and not is_learned_rule(m))
        self.imported = {origin_of(memory): memory for memory in imported}
        self.skipped: list[Skipped] = []
        self.held_back: set[str] = set()
        # For each memory that has followed renamed files, the places that its source still names.
        self.outdated_places: dict[Origin, dict[str, Any]] = {}

    def plan(self, batch: Batch) -> Plan:
        self._move({d.origin: d.formerly for d in batch.drafts if d.formerly})
        self._move(former_origins(self.writer.repository, batch.drafts, self.imported))
        drafts = self._admitted(self._one_reading_each(batch.drafts))
        drafts |= self._gone_stale(batch.removed)
        ready: dict[Origin, tuple[Memory, bytes]] = {}
        for memory in self._with_ids(drafts):
            self._prepare(memory, ready)
        self._link(batch.links, {draft.origin for draft in batch.drafts}, ready)

        report = ImportReport([], [], [], [], [])
        report.notes.extend(map(Note._make, batch.notes))
        files, withdrawn = {}, []
        defaults: list[Note] = []
        for origin, (memory, data) in sorted(ready.items()):
            before = self.imported.get(origin)
            if before and _is_same_import(before, memory):
                report.unchanged.append(before)
            elif before and (refusal := self._why_kept(before)):
                self.skipped.append(refusal)
            else:
                (report.updated if before else report.added).append(memory)
                files[memory.file_path] = data
                if before and before.private != memory.private:
                    withdrawn.append(before.file_path)
                    now = "private" if memory.private else "shared"
                    message = f"it is now {now}, so {before.file_path} is removed"
                    report.notes.append(Note(origin.source, message))
                if draft := drafts.get(origin):
                    report.notes.extend(Note(origin.source, note) for note in draft.notes)
                    defaults += [Note(origin.source, note) for note in draft.defaults]
        report.skipped.extend(sorted(batch.skipped + self.skipped))
        return Plan(report._replace(defaults=defaults), files, withdrawn)

    def _move(self, former: dict[Origin, Origin]) -> None:
        for new, old in former.items():
            if old in self.imported and new not in self.imported:
                self.imported[new] = self.imported.pop(old)

    def _one_reading_each(self, drafts: list[Draft]) -> list[Draft]:
        """Filter drafts so that a Markdown file is imported whole or in parts, never both."""
        earlier, offered = defaultdict(list), defaultdict(list)
        for origin in self.imported:
            earlier[origin.source].append(origin)
        for draft in drafts:
            offered[draft.origin.source].append(draft.origin)
        for source, now in offered.items():
            before = earlier[source]
            if not source.endswith(".md") or not before or not set(before).isdisjoint(now):
                continue
            whole = Origin(source, name_of(source).source_id)
            if before == [whole] and (len(now) == 1 or self._may_be_split(self.imported[whole])):
                self._move({now[0]: whole})
            elif before == [whole]:
                number = self.imported[whole].id
                reason = f"it was imported whole as #{number}, which has been changed since"
                hint = "Forget that memory to take the file in parts, or give `--as markdown`."
                self.skipped.append(Skipped(source, reason, hint))
                self.held_back.add(source)
            elif now == [whole] and len(before) == 1:
                self._move({whole: before[0]})
            elif now == [whole]:
                hint = "Forget those memories to take it whole."
                self.skipped.append(Skipped(source, "it was imported in parts", hint))
                self.held_back.add(source)
        return [draft for draft in drafts if draft.origin.source not in self.held_back]

    def _may_be_split(self, whole: Memory) -> bool:
        """Whether the memory has no local status or additions, which would fit no single part."""
        has_additions = any(getattr(whole, name) for name in KEPT_BY_IMPORT) or _exclusions(whole)
        is_marked = self.standings[whole.file_path].status != (whole.status or "active")
        return not (has_additions or is_marked or self._why_kept(whole))

    def _gone_stale(self, removed: Sequence[Origin]) -> dict[Origin, Draft]:
        drafts = {}
        for origin in removed:
            memory = self.imported.get(origin)
            is_current = memory and memory.status not in HIDDEN_STATUSES
            if memory and is_current and origin.source not in self.held_back:
                note = f"{origin.source_id} is no longer there, so #{memory.id} is stale"
                drafts[origin] = Draft(memory._replace(status="stale"), notes=(note,))
        return drafts

    def _caught_up(self, existing: Sequence[Memory]) -> list[Memory]:
        """Return the current memories: another import may have run before we got the lock."""
        known = {memory.file_path: memory for memory in existing}
        memories = []
        for path in self.writer.folder.paths():
            try:
                memory = known.get(path) or parse_memory(path, self.writer.folder.read(path))[0]
                memories.append(memory)
            except (UnreadableFile, FileNotFoundError):
                self.unreadable[path.rpartition("/")[2][:DIGITS]] = path
        return memories

    def _admitted(self, drafts: list[Draft]) -> dict[Origin, Draft]:
        """Leaves out drafts that would double, or overwrite, some other record."""
        admitted: dict[Origin, Draft] = {}
        for draft in drafts:
            origin, natural = draft.origin, _natural_id(draft)
            before = self.imported.get(origin)
            if origin in admitted:
                reason = f"another record here has the same source and the id {origin.source_id}"
                self.skipped.append(Skipped(origin.source, reason, "Rename one of them."))
            elif draft.memory.private and not self.writer.repository.is_git:
                reason = "it is private, and a folder without git has no private memories"
                self.skipped.append(Skipped(origin.source, reason, "Run `git init` first."))
            elif not before and (broken := self.unreadable.get(f"{natural:014d}")):
                reason = f"{broken} has its id but cannot be read"
                self.skipped.append(Skipped(origin.source, reason, "Mend or delete that file."))
            elif before and _is_another_outside_file(before, draft):
                reason = f"#{before.id} came from an outside file of this name with another date"
                hint = "Forget that memory, or copy this folder into the repository."
                self.skipped.append(Skipped(origin.source, reason, hint))
            else:
                admitted[origin] = draft
        return admitted

    def _with_ids(self, drafts: dict[Origin, Draft]) -> list[Memory]:
        taken = set(self.writer.taken_ids)
        memories, displaced = [], []
        for origin, draft in sorted(drafts.items()):
            if before := self.imported.get(origin):
                file_path = before.file_path if before.private == draft.memory.private else ""
                rules = {name: getattr(before, name) for name in KEPT_BY_IMPORT}
                rules["paths"] = tuple(dict.fromkeys((*draft.memory.paths, *_exclusions(before))))
                stated = {"paths": rules["paths"], "evidence": draft.memory.evidence}
                if has_followed(self.writer.folder, before, stated):
                    self.outdated_places[origin] = stated
                    rules |= {name: getattr(before, name) for name in stated}
                memories.append(draft.memory._replace(id=before.id, file_path=file_path, **rules))
            elif (natural := _natural_id(draft)) in taken:
                displaced.append(draft.memory._replace(id=natural))
            else:
                taken.add(natural)
                memories.append(draft.memory._replace(id=natural))
        # Last, so that one collision does not push a third record off its own id.
        last_given: dict[int, int] = {}
        for memory in displaced:
            free = last_given.get(memory.id, memory.id)
            while free in taken:
                free = following(free)
            taken.add(free)
            last_given[memory.id] = free
            memories.append(memory._replace(id=free))
        return memories

    def _prepare(self, memory: Memory, ready: dict[Origin, tuple[Memory, bytes]]) -> None:
        as_stated = memory._replace(**self.outdated_places.get(origin_of(memory), {}))
        try:
            memory = memory._replace(source_hash=with_fingerprint(as_stated).source_hash)
            ready[origin_of(memory)] = self.writer.prepare(memory)
        except EngramError as error:
            ready.pop(origin_of(memory), None)
            self.skipped.append(Skipped(memory.source, error.message, error.hint))

    def _link(
        self, links: list[Link], offered: set[Origin], ready: dict[Origin, tuple[Memory, bytes]]
    ) -> None:
        """Runs after the refusals are known, so that nothing cites a file never written."""
        memories = self.imported | {origin: memory for origin, (memory, _) in ready.items()}
        wanted: dict[Origin, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for holder, field, other in links:
            # A record imported earlier gains a link when its other end arrives.
            arrives = holder in memories and holder not in offered and other in ready
            is_wanted = holder != other and other in memories and (holder in ready or arrives)
            if is_wanted and (memories[holder].private or not memories[other].private):
                wanted[holder][field].add(memories[other].id)
        for holder, fields in wanted.items():
            memory = memories[holder]
            gained: dict[str, Any] = {
                field: tuple(sorted(ids.union(getattr(memory, field))))
                for field, ids in fields.items()
                if not ids.issubset(getattr(memory, field))
            }
            if gained:
                self._prepare(memory._replace(**gained), ready)

    def _why_kept(self, before: Memory) -> Skipped | None:
        if self.standings[before.file_path].status == "frozen":
            hint = "Lift the freeze to take the new text."
            return Skipped(before.source, f"#{before.id} is frozen", hint)
        if origin_of(before) in self.outdated_places:
            return None
        try:
            if not is_edited(before, self.writer.folder.read(before.file_path)):
                return None
        except UnreadableFile as error:
            return Skipped(before.source, f"{before.file_path}: {error.message}", error.hint)
        reason = f"{before.file_path} was edited after it was imported"
        return Skipped(before.source, reason, "Delete that file to take the original's text.")


def _is_same_import(before: Memory, now: Memory) -> bool:
    return before.source_hash == now.source_hash and before.private == now.private


def _is_another_outside_file(before: Memory, draft: Draft) -> bool:
    """Whether this is a different external file with the same name, judged by date.

    Every project has an adr/0001-record-architecture-decisions.md.
    """
    is_outside = draft.origin.source.startswith(EXTERNAL)
    if not is_outside or before.kind == "handoff" or draft.date_may_change:
        return False
    earlier_date = date_of(before.id)
    if earlier_date == date_of(_natural_id(draft)):
        return False
    # A date that an earlier version could not read does not make it another file.
    return bool(earlier_date) or before.body != draft.memory.body


def _exclusions(memory: Memory) -> list[str]:
    return [path for path in memory.paths if path not in memory.places]


def _natural_id(draft: Draft) -> int:
    return imported_id(draft.stated, *draft.origin)


def former_origins(
    repository: Repository, drafts: Iterable[Draft], imported: Mapping[Origin, Memory]
) -> dict[Origin, Origin]:
    """Map each moved record's new origin to its old one, where the match is unambiguous."""
    orphans = defaultdict(list)
    for origin, memory in imported.items():
        is_outside = origin.source.startswith(EXTERNAL)
        if not is_outside and not os.path.lexists(repository.path(origin.source)):
            for mark in _marks(memory):
                orphans[mark].append(origin)
    claims = defaultdict(list)
    for draft in (draft for draft in drafts if draft.origin not in imported):
        dated = draft.memory._replace(id=imported_id(draft.stated, *draft.origin))
        matches = {origin for mark in _marks(dated) for origin in orphans.get(mark, ())}
        if len(matches) == 1:
            claims[matches.pop()].append(draft.origin)
    return {new[0]: old for old, new in claims.items() if len(new) == 1}


def _marks(memory: Memory) -> list[tuple[object, ...]]:
    """Return keys that survive a move, renumbering or retitling. A number alone may be reused."""
    return [
        # Many folders begin with a record of the same number and title, but not of the same day.
        ("moved", memory.source_id, memory.title, date_of(memory.id)),
        ("renumbered", memory.title, memory.body),
        *([("retitled", memory.source_id, memory.body)] if memory.body else []),
    ]


def with_fingerprint(memory: Memory) -> Memory:
    return memory._replace(source_hash=_fingerprint(render(memory._replace(paths=memory.places))))


def is_edited(memory: Memory, data: bytes) -> bool:
    """Whether the file was edited. Its text also shows keys and comments that a Memory drops."""
    text = decode(data)[0]
    # Paths that leave files out are carried over too.
    places = field_line("paths", memory.places) if memory.places else ""
    without_exclusions = _PATHS.sub(lambda _: places, text, count=1)
    return memory.source_hash not in (_fingerprint(text), _fingerprint(without_exclusions))


def has_followed(folder: Folder, memory: Memory, stated: Mapping[str, Any]) -> bool:
    """Whether the only edit replaced the `stated` paths and evidence with files that exist."""
    original = memory._replace(**stated)
    gained = _places(memory) - _places(original)
    if not gained or not all(os.path.lexists(folder.repository.path(place)) for place in gained):
        return False
    try:
        undone = patched(folder.read(memory.file_path), memory, original)
    except UnreadableFile:
        return False
    return undone is not None and not is_edited(original, undone)


def _places(memory: Memory) -> set[str]:
    cited = [citation.path for citation in map(parse_citation, memory.evidence) if citation]
    return set(map(fixed_part, (*memory.places, *cited)))


def _fingerprint(text: str) -> str:
    header, closing, body = text.partition("\n---\n")
    kept = _UNHASHED.sub("", header + closing) + body
    # Editors and commit hooks trim trailing space without anyone meaning a change.
    trimmed = "\n".join(line.rstrip() for line in kept.rstrip().split("\n"))
    return hashlib.sha256(trimmed.encode(errors="replace")).hexdigest()[:_DIGITS]
