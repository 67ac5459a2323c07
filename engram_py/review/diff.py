"""What a branch does to memory, and which memories its code touches."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from engram_py.cache.commits import read_snapshot
from engram_py.cache.index import Filter, Index
from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.guard.contradictions import brought_by
from engram_py.model.citation import Citation, lines_of, parse_citation
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.prose import gist
from engram_py.model.triggers import readable
from engram_py.recall.drift import cited_lines
from engram_py.recall.filters import rows_about
from engram_py.record.similar import neighbours_of
from engram_py.review.broken_rules import first_firings
from engram_py.review.comparison import Comparison, States, compare, states_of
from engram_py.review.lapsed import made_due, outdated_by
from engram_py.review.merging import new_contradictions
from engram_py.review.span import Span, differing_paths, new_findings
from engram_py.text.globs import concerns
from engram_py.text.lines import clip, counted

# Finding a memory's neighbours costs a search, and nobody reviews a bulk import one by one.
_MOST_COMPARED = 100


class Noted(NamedTuple):
    entry: Entry
    reason: str
    # Among changed memories: `edited`, `superseded`, `status` or `reconfirmed`.
    change: str = ""
    was: str = ""
    # For an added memory, the most similar ones, so that the reviewer can judge if they agree.
    nearest: Sequence[Entry] = ()

    def to_json(self) -> dict[str, Any]:
        changed = {"change": self.change, "was": self.was} if self.change else {}
        nearest = [{"id": entry.id, "title": entry.title} for entry in self.nearest]
        return self.entry.summary() | {"reason": self.reason, "nearest": nearest} | changed


class Diff(NamedTuple):
    added: list[Noted]
    removed: list[Noted]
    changed: list[Noted]
    touched: list[Noted]
    # What would disagree after the merge, and does not on the base.
    conflicts: list[Finding]

    def to_json(self) -> dict[str, Any]:
        return {name: [item.to_json() for item in items] for name, items in self._asdict().items()}


def diff(objects: Objects, span: Span, base_name: str | None) -> Diff:
    # A file that the branch leaves alone can change only in status, and only through a link.
    differing = differing_paths(span.fork, span.head)
    linked_at_head = read_snapshot(objects, span.head, Index.standings)

    def at_fork(index: Index) -> tuple[set[str], States, dict[str, Entry]]:
        paths = {*differing, *linked_at_head, *index.standings()}
        entries = index.at(index.rows_of_files(differing)).values()
        return paths, states_of(index, paths), {entry.file_path: entry for entry in entries}

    paths, before, old = read_snapshot(objects, span.fork, at_fork)
    conflicts = [found for found in new_findings(objects, span) if found.ids]
    conflicts += new_contradictions(objects, span)

    def at_head(index: Index) -> Diff:
        found = compare(index, before, states_of(index, paths))
        lapsed = [*made_due(index, objects, span)]
        lapsed += [entry for entry, _ in outdated_by(index, objects, span)]
        return Diff(
            list(_added(index, found)),
            [_with_reason(old[gone.file_path]) for gone in found.removed],
            [*_status_changes(found), *_edits(found, old), *_reconfirmations(index, found)],
            _with_lapsed(list(_touched(index, objects, span)), lapsed),
            _with_merge_advice(index, objects, conflicts, base_name),
        )

    return read_snapshot(objects, span.head, at_head)


def _with_merge_advice(
    index: Index, objects: Objects, conflicts: list[Finding], base_name: str | None
) -> list[Finding]:
    """Advise merging the base first for each conflict whose other side the branch lacks."""
    paths = [found.file_path for found in conflicts if found.file_path]
    here = [*index.findings(), *brought_by(index, objects.repository, paths)]
    present = {(found.code, found.ids) for found in here}
    first = f"First merge {base_name or 'the default branch'} into this branch."
    return [
        found
        if (found.code, found.ids) in present
        else found._replace(hint=f"{first} {found.hint}")
        for found in conflicts
    ]


def _added(index: Index, found: Comparison) -> Iterator[Noted]:
    memories = (entry for entry in found.added if entry.kind != "change")
    for place, entry in enumerate(memories):
        nearest = neighbours_of(index, entry.memory).nearest if place < _MOST_COMPARED else ()
        yield _with_reason(entry)._replace(nearest=nearest)


def _status_changes(found: Comparison) -> Iterator[Noted]:
    for entry, was, reason in found.changed:
        change = "superseded" if entry.status == "superseded" else "status"
        yield Noted(entry, reason, change, was)


def _edits(found: Comparison, old: dict[str, Entry]) -> Iterator[Noted]:
    for entry in found.edited:
        was = old[entry.file_path]
        values = entry.memory._asdict()
        fields = [name for name, value in values.items() if value != getattr(was.memory, name)]
        if fields:  # and not only its line ends or layout
            yield Noted(entry, f"Edited: {', '.join(fields)}.", "edited", was.status)


def _reconfirmations(index: Index, found: Comparison) -> Iterator[Noted]:
    """The targets of new changes that left their status as it was."""
    latest = {e.memory.target: e.memory for e in reversed(found.added) if e.kind == "change"}
    unfreezes = {e.memory.target: e.memory for e in found.added if e.memory.unfreeze}
    for target in index.with_ids(latest):
        if target.id in unfreezes:
            reason = f"Unfrozen for this change: {gist(unfreezes[target.id].body, 200)}"
        else:
            change = latest[target.id]
            until = f" until {change.expires}" if change.expires else ""
            reason = f"Still {target.standing.status}{until}. {gist(change.body, 200)}"
        yield Noted(target, reason.strip(), "reconfirmed", target.status)


def _with_reason(entry: Entry) -> Noted:
    closed_for = "" if entry.status in ("active", "frozen") else entry.standing.reason
    return Noted(entry, closed_for or gist(entry.memory.body, 200) or entry.standing.reason)


def _with_lapsed(touched: list[Noted], lapsed: list[Entry]) -> list[Noted]:
    """Put first the memories that the branch makes due for a retry, or whose rule it changes."""
    others = {noted.entry.file_path: noted for noted in touched}
    first = []
    for entry in lapsed:
        also = others.pop(entry.file_path, Noted(entry, "")).reason
        first.append(Noted(entry, f"{entry.retry_notice or entry.quote_notice} {also}".rstrip()))
    return [*first, *others.values()]


def _touched(index: Index, objects: Objects, span: Span) -> Iterator[Noted]:
    code = {c.old_path: c for c in span.files if not c.path.startswith(".agents/")}
    paths = list(dict.fromkeys([*code, *(change.path for change in code.values())]))
    fired = first_firings(index, objects, span)
    # Memories whose trigger fires come first, since a PR comment shows only so many.
    entries = [
        *index.at(index.rows_of_files(fired)).values(),
        *index.entries(Filter(rows=rows_about(index, paths))),
    ]
    for entry in {entry.file_path: entry for entry in entries}.values():
        if entry.file_path not in span.fork or entry.kind == "handoff":
            continue
        reasons = [
            reason
            for citation in filter(None, map(parse_citation, entry.evidence))
            if citation.path in code
            and (reason := _citation_reason(objects, span, citation, code[citation.path]))
        ]
        covered = [p for p in paths if concerns(entry.memory.paths, p)]
        if firing := fired.get(entry.file_path):
            reasons.insert(
                0, f"The change to {firing.path} fires `{clip(readable(firing.trigger), 80)}`."
            )
        elif covered:
            more = f" and {counted(len(covered) - 1, 'more file')}" if covered[1:] else ""
            reasons.append(f"It concerns {covered[0]}{more}.")
        if reasons:
            yield Noted(entry, " ".join(reasons))


def _citation_reason(objects: Objects, span: Span, citation: Citation, change: FileChange) -> str:
    old = lines_of(objects.read(change.old_blob) if change.old_blob else b"")
    cited = citation.found_in(old) if citation.fingerprint else citation.taken_from(old)
    if not cited:
        return ""  # it had drifted before this branch
    if change.deleted:
        return f"It cites {citation.place}, which is deleted."
    if span.head_commit:
        new = lines_of(objects.read(change.new_blob) if change.new_blob else b"")
    else:
        new = cited_lines(objects.repository, change.path) or []
    now = cited.found_in(new)
    if now and not _is_twin(cited, old, now, new):
        return ""
    return f"It cites {citation.place}, which changes."


def _is_twin(cited: Citation, old: list[str], now: Citation, new: list[str]) -> bool:
    """Whether the cited lines changed, and `now` is only a copy that was there before."""
    text = old[cited.first - 1 : cited.last]
    if not cited.first or old.count(text[0]) < 2:
        return False
    kept = SequenceMatcher(None, old, new).get_matching_blocks()
    was_changed = not _is_kept(cited, [(run.a, run.size) for run in kept])
    return was_changed and _is_kept(now, [(run.b, run.size) for run in kept])


def _is_kept(citation: Citation, runs: list[tuple[int, int]]) -> bool:
    return any(start < citation.first and citation.last <= start + size for start, size in runs)
