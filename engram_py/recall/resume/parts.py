"""Which memories go under which heading, in what order, and how soon they are given room."""

import os
import posixpath
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from engram_py.cache.index import Anchor, Filter, Index
from engram_py.model.memory import UNSETTLED_OUTCOMES
from engram_py.recall.resume.budget import Turn
from engram_py.text.globs import covers, is_left_out, lookup_keys

_ANCHORS = ("path", "cited")
# A folder that holds one of these is a package of a monorepo.
_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml"),
)

_OPEN = ("active", "disputed", "proposed")
_MOST_HANDOFFS = 3
_HANDOFFS_READ = 20
_HANDFUL = 5
_FROZEN = "Frozen: only a person may change these"
_CONFLICTS = "Conflicts and parked memories"
_UNSETTLED = "Verifications that need action"
_LIST_CONSTRAINTS = "engram list --kind constraint"
_LIST_FAILED = "engram list --kind attempt,rejection`, `engram list --status rejected"


def nearness(index: Index, root: str, path: str) -> dict[int, int]:
    """Score rows by closeness to `path`: 1 for the same package, more for a closer match."""
    is_folder = os.path.isdir(os.path.join(root, path))
    depth = path.count("/") + 1
    scores = []
    if package := _package(root, path if is_folder else posixpath.dirname(path)):
        inside = [*index.anchors(_ANCHORS, [package]), *index.anchors_within(_ANCHORS, package)]
        scores += [(anchor.row, 1) for anchor in inside]
    scores += [(anchor.row, 2 + depth) for anchor in index.anchors_within(_ANCHORS, path)]
    for anchor in _over(index, path, is_folder):
        named_depth = anchor.key.count("/") + 1 if anchor.key else 0
        scores.append((anchor.row, 2 + named_depth))
    left_out = {a.row for a in index.anchors(["left-out"]) if is_left_out([f"!{a.value}"], path)}
    return {row: score for row, score in sorted(scores) if row not in left_out}


def _package(root: str, folder: str) -> str:
    """The nearest folder with a manifest, short of the root; failing that, the folder itself."""
    for above in reversed(lookup_keys(folder)[1:]):
        if any(os.path.exists(os.path.join(root, above, name)) for name in _MANIFESTS):
            return above
    return folder


def _over(index: Index, path: str, is_folder: bool) -> Iterator[Anchor]:
    """Yield the anchors that cover `path` or a folder above it, but not the whole repository."""
    for anchor in index.anchors(_ANCHORS, lookup_keys(path)):
        if covers(anchor.value, "any"):
            continue
        if covers(anchor.value, path) or (is_folder and _reaches_into(anchor, path)):
            yield anchor


def _reaches_into(anchor: Anchor, folder: str) -> bool:
    """Whether the glob can match inside `folder`, as `services/**/*.py` does in `services/api`."""
    if not anchor.key:
        return False
    leading = anchor.value.split("/")[: folder.count("/") + 1]
    if "**" in leading:
        leading = leading[: leading.index("**")]
    return covers("/".join(leading), folder)


class Focus(NamedTuple):
    """What the work in hand is about. The mappings are by row, and more is closer."""

    branch: str | None = None
    # Relevance to the task, or else to what this branch changes.
    relevance: Mapping[int, int] = {}
    # The rows that match the task.
    on_task: Collection[int] = ()
    nearness: Mapping[int, int] = {}
    # The rows about the files that are being changed.
    in_hand: Collection[int] = ()
    # False for a saved briefing, whose reader gets no notes.
    has_hooks: bool = False


class Part(NamedTuple):
    name: str
    heading: str
    # The command that lists all of it.
    command: str
    rows: list[int]
    # The turn in which all its rows ask for room.
    turn: Turn = Turn.REST
    share: int = 1

    def claims(self, focus: Focus) -> dict[Turn, int]:
        most = min(len(self.rows), _MOST_HANDOFFS) if self.name == "next" else len(self.rows)
        matches = len(set(focus.on_task).intersection(self.rows))
        needs_a_line = self.name == "goal" or self.turn == Turn.NEARBY
        return {
            Turn.LEAD: int(self.name in ("next", "conflicts")),
            Turn.ASKED_FOR: max(matches, int(needs_a_line)),
            Turn.ONE_OF_EACH: 1,
            Turn.RELEVANT: min(most, len(focus.relevance.keys() & self.rows)),
            self.turn: most,
        }


def choose(
    index: Index, focus: Focus, *, shared_only: bool = False, loaded: Collection[int] = ()
) -> list[Part]:
    """Return the parts in print order. Apart from conflicts, a memory is in one part.

    The rows in `loaded` are left out, since the agent has them already.
    """

    def rows(*filters: Filter) -> list[int]:
        return [row for f in filters for row in index.rows(f._replace(shared_only=shared_only))]

    def of_kinds(name: str, heading: str, kinds: str, share: int = 1) -> Part:
        found = rows(Filter(kinds.split(","), _OPEN))
        return Part(name, heading, f"engram list --kind {kinds}", found, share=share)

    confined = index.confined
    handoffs = handoff_rows(index, focus.branch, shared_only=shared_only)
    frozen = rows(Filter(statuses=["frozen"]))
    pins = {anchor.row for anchor in index.anchors(["pin"])}.difference(handoffs[:1])
    in_force = Filter(statuses=[*_OPEN, "rejected", "resolved"], rows=list(pins))
    pinned = rows(in_force) if pins else []
    constraints = [row for row in rows(Filter(["constraint"], _OPEN)) if row not in confined]
    failed = rows(
        Filter(["attempt", "rejection"], [*_OPEN, "rejected"]),
        Filter(["decision", "constraint"], ["rejected"]),
    )
    unsettled = rows(Filter(["verification"], _OPEN, outcomes=UNSETTLED_OUTCOMES))

    goal = of_kinds("goal", "Goal", "goal")
    standing = [
        Part("frozen", _FROZEN, "engram list --status frozen", frozen, Turn.FROZEN_OR_PINNED, 4),
        Part("pinned", "Pinned", "engram resume --budget 5000", pinned, Turn.FROZEN_OR_PINNED, 2),
        Part("decisions", "Constraints", _LIST_CONSTRAINTS, constraints, Turn.CONSTRAINTS),
    ]
    disputed = _disputed_rows(index, shared_only)
    conflicts = Part("conflicts", _CONFLICTS, "engram validate", disputed, Turn.RELEVANT, 2)
    next_ = Part("next", "Next", "engram list --kind handoff", handoffs)
    general = [
        Part("failed", "Failed or rejected", _LIST_FAILED, failed, share=2),
        of_kinds("traps", "Traps", "trap"),
        of_kinds("decisions", "Decisions and constraints", "decision,constraint", share=2),
        of_kinds("questions", "Open questions and risks", "question,risk"),
        Part("verifications", _UNSETTLED, "engram list --kind verification", unsettled),
    ]
    # Hooks show these when their files are opened. A handful stay in, as they crowd nothing out.
    waiting = confined.intersection(row for part in general[:3] for row in part.rows)
    waiting.difference_update(focus.on_task, focus.nearness, focus.in_hand)
    if focus.has_hooks and len(waiting) > _HANDFUL:
        general = [p._replace(rows=[r for r in p.rows if r not in waiting]) for p in general]
    nearby = [_nearby(part, focus) for part in general] if focus.nearness else []
    # A pinned goal stays at the top, where it is sure of room too.
    if pins.intersection(goal.rows):
        goal = goal._replace(turn=Turn.FROZEN_OR_PINNED)
    placed = set(loaded)
    parts = []
    for part in (goal, *standing, conflicts, next_, *nearby, *general):
        left = part.rows
        if part is not conflicts:
            left = [row for row in left if row not in placed]
            placed.update(left)
        if left:
            parts.append(part._replace(rows=left if part is next_ else _ordered(left, focus)))
    return parts


def handoff_rows(index: Index, branch: str | None, *, shared_only: bool = False) -> list[int]:
    """Return the open handoffs' rows, this branch's first, whatever was merged in since."""
    rows = index.rows(Filter(["handoff"], _OPEN, shared_only=shared_only))
    if not (branch and rows[1:]):
        return rows
    own = {r for r, e in index.at(rows[:_HANDOFFS_READ]).items() if e.memory.branch == branch}
    return sorted(rows, key=lambda row: row not in own)


def _nearby(part: Part, focus: Focus) -> Part:
    rows = [row for row in part.rows if row in focus.nearness]
    return part._replace(heading=f"Here: {part.heading.lower()}", rows=rows, turn=Turn.NEARBY)


def _ordered(newest_first: list[int], focus: Focus) -> list[int]:
    close = {*focus.on_task, *focus.nearness, *focus.relevance}
    if not close:
        return newest_first

    def closeness(row: int) -> tuple[bool, int, int]:
        return row in focus.on_task, focus.nearness.get(row, 0), focus.relevance.get(row, 0)

    first = sorted((row for row in newest_first if row in close), key=closeness, reverse=True)
    return first + [row for row in newest_first if row not in close]


def _disputed_rows(index: Index, shared_only: bool) -> list[int]:
    """One memory for each disagreement; its line names the others."""
    paths = [f.file_path or "" for f in index.findings() if f.code in ("conflict", "parked")]
    # A finding belongs to the newest file in it, which may be a change and not its target.
    targets = {e.memory.target for e in index.at(index.rows_of_files(paths)).values()}
    paths += [entry.file_path for entry in index.with_ids(targets)]
    rows = index.rows_of_files(paths)
    return index.rows(Filter(rows=rows, include_hidden=True, shared_only=shared_only))
