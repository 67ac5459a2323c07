"""Effective status: a pure function of the set of files, whatever their order.

docs/file-format.md states the rules. Files are keyed by path here, since ids can be duplicated.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from engram_py.model import disagreements
from engram_py.model.entry import Standing
from engram_py.model.finding import Finding
from engram_py.model.memory import LIVE_STATUSES, Memory
from engram_py.text.lines import one_line

NEVER_SUPERSEDE = ("needs_review", "proposed", "rejected")


class Assessment(NamedTuple):
    standings: dict[str, Standing]
    findings: list[Finding]


def assess(memories: Iterable[Memory]) -> Assessment:
    everything = sorted(memories, key=lambda memory: (memory.id, memory.file_path))
    # Personal files stand apart: their ids and links mean nothing in any one repository.
    personal = _Rules([memory for memory in everything if memory.personal]).apply()
    clone = _assess_clone([memory for memory in everything if not memory.personal])
    return Assessment(clone.standings | personal.standings, clone.findings + personal.findings)


def _assess_clone(everything: list[Memory]) -> Assessment:
    shared = _Rules([memory for memory in everything if not memory.private]).apply()
    private = {memory.file_path for memory in everything if memory.private}
    if not private:
        return shared
    # A second pass for private files alone, so that they cannot alter a shared status.
    whole = _Rules(everything).apply()
    return Assessment(
        shared.standings | {path: whole.standings[path] for path in private},
        shared.findings + [found for found in whole.findings if found.file_path in private],
    )


class _Said(NamedTuple):
    """The combined effect on a target of one change and the changes that it supersedes."""

    statuses: frozenset[str] = frozenset()
    # The changes that released it from parking: several, if branches each did.
    releases: frozenset[Memory] = frozenset()
    evidence: tuple[str, ...] = ()
    # How often a date has been set, and the last one. This orders them without a clock.
    expiry: tuple[int, str] = (0, "")
    reason: str = ""


def _together(statements: list[_Said]) -> _Said:
    return _Said(
        frozenset().union(*(said.statuses for said in statements)),
        frozenset().union(*(said.releases for said in statements)),
        next((said.evidence for said in reversed(statements) if said.evidence), ()),
        max((said.expiry for said in statements), default=(0, "")),
        next((said.reason for said in reversed(statements) if said.reason), ""),
    )


class _Rules:
    def __init__(self, memories: list[Memory]) -> None:
        self.files = {memory.file_path: memory for memory in memories}
        self.by_id: dict[int, list[Memory]] = defaultdict(list)
        for memory in memories:
            self.by_id[memory.id].append(memory)
        self.standings = {path: Standing(m.status or "active") for path, m in self.files.items()}
        self.releases: dict[str, frozenset[Memory]] = {}
        self.findings = [
            disagreements.duplicate_id(same) for same in self.by_id.values() if len(same) > 1
        ]

    def apply(self) -> Assessment:
        self._report_bad_references()
        self._apply_changes()
        replaces = self._acyclic(
            {path: self._replaced_by(m) for path, m in self.files.items() if m.kind != "change"}
        )
        self._park(replaces)
        self._mark_conflicts(self._supersede(replaces))
        return Assessment(self.standings, self.findings)

    def _update(self, path: str, **values: object) -> None:
        self.standings[path] = self.standings[path]._replace(**values)  # type: ignore[arg-type]

    def _named(self, memory: Memory, other_id: int) -> list[Memory]:
        if other_id == memory.id:
            return []
        return [m for m in self.by_id.get(other_id, ()) if memory.private or not m.private]

    def _only(self, memory: Memory, ids: Iterable[int]) -> list[Memory]:
        """Return the memories that the ids name, skipping unknown and ambiguous ids."""
        candidates = (self._named(memory, id_) for id_ in sorted(ids))
        return [same[0] for same in candidates if len(same) == 1]

    def _report_bad_references(self) -> None:
        for memory in self.files.values():
            for other_id in dict.fromkeys(memory.links):
                if other_id == memory.id:
                    self.findings.append(disagreements.self_reference(memory))
                elif len(self._named(memory, other_id)) > 1:
                    self.findings.append(disagreements.ambiguous_reference(memory, other_id))

    def _acyclic(self, edges: dict[str, list[str]]) -> dict[str, list[str]]:
        kept, cycles = without_cycles(edges)
        self.findings += [disagreements.cycle([self.files[p] for p in c]) for c in cycles]
        return kept

    def _apply_changes(self) -> None:
        changes: dict[str, list[Memory]] = defaultdict(list)
        for change in self.files.values():
            if change.kind == "change":
                for target in self._named(change, change.target):
                    if target.kind != "change" and target.private == change.private:
                        changes[target.file_path].append(change)
        for path, about_it in changes.items():
            self._change(self.files[path], about_it)

    def _change(self, target: Memory, changes: list[Memory]) -> None:
        paths = {change.file_path for change in changes}
        saw = self._acyclic(
            {
                c.file_path: [
                    m.file_path for m in self._only(c, c.supersedes) if m.file_path in paths
                ]
                for c in changes
            }
        )
        said: dict[str, _Said] = {}
        for path, earlier in saw.items():
            said[path] = self._carry(target, self.files[path], [said[p] for p in earlier])
        seen = {path for earlier in saw.values() for path in earlier}
        live = [change for change in changes if change.file_path not in seen]
        now = _together([said[change.file_path] for change in live])
        self._update(target.file_path, live_changes=tuple(change.id for change in live))
        if "frozen" in now.statuses:
            self._update(target.file_path, status="frozen")
        if len(self._named(changes[0], target.id)) > 1:
            return
        self.releases[target.file_path] = now.releases
        self._update(
            target.file_path, evidence=now.evidence, expires=now.expiry[1], reason=now.reason
        )
        if len(now.statuses) > 1:
            self._update(target.file_path, changes_disagree=True)
            self.findings.append(disagreements.rival_changes(target, live, now.statuses))
        if now.statuses and "frozen" not in now.statuses:
            agreed = min(now.statuses) if len(now.statuses) == 1 else "disputed"
            self._update(target.file_path, status=agreed)

    @staticmethod
    def _carry(target: Memory, change: Memory, earlier: list[_Said]) -> _Said:
        before = _together(earlier)
        frozen = "frozen" in (before.statuses or {target.status})
        statuses = before.statuses
        if frozen and change.unfreeze:
            statuses = frozenset({change.status or "active"})
        elif change.status:
            statuses = frozenset({"frozen" if frozen else change.status})
        return _Said(
            statuses,
            before.releases or frozenset([change] if is_release(change) else []),
            change.evidence or before.evidence,
            (before.expiry[0] + 1, change.expires) if change.expires else before.expiry,
            one_line(change.body, 300) if change.status in statuses else before.reason,
        )

    def _is_frozen(self, memory: Memory) -> bool:
        return memory.kind != "change" and self.standings[memory.file_path].status == "frozen"

    def _replaced_by(self, memory: Memory) -> list[str]:
        older = self._only(memory, memory.supersedes)
        # Opposing a frozen memory is a bid to replace it.
        released = self.releases.get(memory.file_path)
        older += [
            m for m in self._only(memory, memory.conflicts_with) if released or self._is_frozen(m)
        ]
        if memory.kind == "handoff":
            older = [m for m in older if m.kind == "handoff" and m.branch == memory.branch]
        return [m.file_path for m in older if m.kind != "change"]

    def _park(self, replaces: dict[str, list[str]]) -> None:
        # For each file, the frozen ids beneath it, each with the changes that released it.
        beneath: dict[str, dict[int, frozenset[Memory]]] = {}
        parked = {}
        for path, older in replaces.items():
            memory = self.files[path]
            frozen: list[tuple[int, frozenset[Memory]]] = [
                (other_id, frozenset()) for other_id in self._ambiguous_frozen_ids(memory)
            ]
            for other in older:
                if self._is_frozen(self.files[other]):
                    frozen.append((self.files[other].id, frozenset()))
                frozen += beneath[other].items()
            opposed = sorted({id_ for id_, releases in frozen if not _follows(memory, releases)})
            released = self.releases.get(path, frozenset())
            beneath[path] = dict.fromkeys(opposed, released)
            if opposed and not released and self.standings[path].status != "rejected":
                parked[path] = tuple(opposed)
        for path, opposes in parked.items():
            self._update(path, status="needs_review", opposes=opposes)
            held = [self.by_id[frozen_id][0] for frozen_id in opposes]
            self.findings.append(disagreements.parked(self.files[path], held))

    def _ambiguous_frozen_ids(self, memory: Memory) -> Iterator[int]:
        """Yield the ids that the memory opposes which several files share, one of them frozen."""
        if memory.kind == "handoff":
            return
        for other_id in (*memory.supersedes, *memory.conflicts_with):
            same = self._named(memory, other_id)
            if len(same) > 1 and any(map(self._is_frozen, same)):
                yield other_id

    def _supersede(self, replaces: dict[str, list[str]]) -> dict[str, set[str]]:
        """Returns, for each file, the live tips that it leads to (itself, if it is one)."""
        tips: dict[str, set[str]] = {path: set() for path in replaces}
        successor: dict[str, int] = {}
        for path in reversed(replaces):
            memory, status = self.files[path], self.standings[path].status
            if path in successor:
                self._update(path, superseded_by=successor[path])
                if status != "needs_review":
                    self._update(path, status="superseded")
            elif status in LIVE_STATUSES and memory.kind != "handoff":
                tips[path].add(path)
            newest = successor.get(path) if status in NEVER_SUPERSEDE else memory.id
            for older in replaces[path]:
                tips[older] |= tips[path]
                if newest is not None:
                    successor[older] = max(newest, successor.get(older, 0))
        return tips

    def _mark_conflicts(self, tips: dict[str, set[str]]) -> None:
        contested = {
            frozenset(successors): path for path, successors in tips.items() if len(successors) > 1
        }
        declared = {
            frozenset((path, other.file_path))
            for path in tips
            if path in tips[path]
            for other in self._only(self.files[path], self.files[path].conflicts_with)
            if other.file_path in tips.get(other.file_path, ())
        }
        kept_together = [
            [tips.get(kept.file_path, set()) for kept in self._only(change, change.keeps)]
            for change in self.files.values()
            if change.kind == "change" and change.keeps
        ]
        reported: list[frozenset[str]] = []
        for group in sorted(contested.keys() | declared, key=lambda g: (-len(g), sorted(g))):
            if any(group <= larger for larger in reported) or _may_coexist(group, kept_together):
                continue
            rivals = sorted((self.files[path] for path in group), key=lambda m: (m.id, m.file_path))
            if _same_finding(rivals):
                continue
            reported.append(group)
            for memory in rivals:
                others = {m.id for m in rivals if m is not memory}
                known = self.standings[memory.file_path].rivals
                self._update(memory.file_path, rivals=tuple(sorted(others.union(known))))
            origin = self.files[contested[group]] if group in contested else None
            frozen = {m.id for m in rivals if self.standings[m.file_path].status == "frozen"}
            self.findings.append(disagreements.rival_successors(rivals, origin, frozen))


def is_release(change: Memory) -> bool:
    return change.kind == "change" and change.unfreeze and change.status == "active"


def _follows(successor: Memory, releases: frozenset[Memory]) -> bool:
    """Whether `successor` was written after its predecessor was released from parking."""
    if not releases:
        return False
    if successor.written_after:
        return any(release.id in successor.written_after for release in releases)
    if any(successor.id in release.written_after for release in releases):
        return False
    # Neither says, as in files written by hand or by an older version.
    return all(successor.id >= release.id for release in releases)


def _same_finding(rivals: list[Memory]) -> bool:
    """Two branches that checked the same thing and found the same do not disagree."""
    found = {(memory.kind, memory.title.casefold(), memory.outcome) for memory in rivals}
    return len(found) == 1 and rivals[0].kind == "verification"


def _may_coexist(tips: frozenset[str], kept_together: list[list[set[str]]]) -> bool:
    """Whether, for each pair, some change said to keep both."""
    pairs = combinations(tips, 2)
    return all(any(_kept_apart(pair, sides) for sides in kept_together) for pair in pairs)


def _kept_apart(pair: tuple[str, str], sides: list[set[str]]) -> bool:
    """Whether two tips descend from different memories that one change agreed to keep."""
    first, second = ({n for n, side in enumerate(sides) if tip in side} for tip in pair)
    return bool(first and second and first.isdisjoint(second))


def components(edges: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Strongly connected components (Tarjan), each after all those that it points to."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}
    open_nodes: list[str] = []
    for start in edges:
        if start in order:
            continue
        walk = [(start, iter(edges[start]), len(open_nodes))]
        order[start] = lowest[start] = len(order)
        open_nodes.append(start)
        while walk:
            node, onward, depth = walk[-1]
            for other in onward:
                if other not in order:
                    walk.append((other, iter(edges[other]), len(open_nodes)))
                    order[other] = lowest[other] = len(order)
                    open_nodes.append(other)
                    break
                if other in lowest:
                    lowest[node] = min(lowest[node], order[other])
            else:
                walk.pop()
                if lowest[node] < order[node]:
                    parent = walk[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                component = open_nodes[depth:]
                del open_nodes[depth:]
                for member in component:
                    del lowest[member]
                yield component


def without_cycles(
    edges: Mapping[str, Sequence[str]],
) -> tuple[dict[str, list[str]], list[list[str]]]:
    """The edges that lie on no cycle, keyed with targets before their sources; and the cycles."""
    kept: dict[str, list[str]] = {}
    cycles = []
    for component in components(edges):
        members = set(component)
        if len(members) > 1:
            cycles.append(sorted(members))
        for node in sorted(members):
            kept[node] = [other for other in edges[node] if other not in members]
    return kept, cycles
