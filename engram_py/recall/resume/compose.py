"""Choosing what goes into a briefing, and in what order."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, code_files
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import KINDS, UNSETTLED_OUTCOMES
from engram_py.model.paths import bare_path
from engram_py.model.quoting import quote
from engram_py.model.text import clip, counted
from engram_py.recall.filters import rows_about
from engram_py.recall.resume import warnings
from engram_py.recall.resume.briefing import DEFAULT_BUDGET, NOTHING_YET, Briefing, Item, Section
from engram_py.recall.resume.budget import Offer, fill
from engram_py.recall.resume.last_stop import stop_warnings
from engram_py.recall.resume.lines import line
from engram_py.recall.search import search

SMALLEST_BUDGET = 300
_MOST_HANDOFFS = 3
_MOST_FILES = 6
_TASK_MATCHES = 40
_BATCH = 12
# What a memory needs at its usual length, with its title and a share of the frame.
_TOKENS_EACH = 90
_MOST_ROOM = 5
_OPEN = ("active", "disputed", "proposed")
_Wording = Callable[[int, Entry, str], Item]


class _Plan(NamedTuple):
    name: str
    heading: str
    filters: tuple[Filter, ...]
    command: str
    share: int = 1


def _kinds(name: str, heading: str, kinds: str, share: int = 1) -> _Plan:
    only = Filter(kinds=kinds.split(","), statuses=_OPEN)
    return _Plan(name, heading, (only,), f"engram list --kind {kinds}", share)


_PLANS = (
    _kinds("goal", "Goal", "goal"),
    _Plan(
        "frozen",
        "Frozen: only a person may change these",
        (Filter(statuses=["frozen"]),),
        "engram list --status frozen",
        share=4,
    ),
    _Plan("conflicts", "Conflicts and parked memories", (), "engram validate", share=2),
    _kinds("next", "Next", "handoff"),
    _Plan(
        "failed",
        "Failed or rejected",
        (
            Filter(kinds=["attempt", "rejection"], statuses=[*_OPEN, "rejected"]),
            Filter(kinds=["decision", "constraint"], statuses=["rejected"]),
        ),
        "engram list --kind attempt,rejection`, `engram list --status rejected",
        share=2,
    ),
    _kinds("traps", "Traps", "trap"),
    _kinds("decisions", "Decisions and constraints", "decision,constraint", share=2),
    _kinds("questions", "Open questions and risks", "question,risk"),
    _Plan(
        "verifications",
        "Verifications that need action",
        (Filter(["verification"], _OPEN, outcomes=UNSETTLED_OUTCOMES),),
        "engram list --kind verification",
    ),
)


class Request(NamedTuple):
    task: str = ""
    budget: int | None = None
    fast: bool = False
    stale_days: int = 21


def local_briefing(
    index: Index, repository: Repository, work: WorkState, request: Request, notes: Sequence[str]
) -> Briefing:
    """`notes` are warnings that the caller worked out."""
    changed = code_files([*work.uncommitted, *work.branch_files])
    added = index.rows_of_files([*work.uncommitted, *work.branch_files])
    relevance = Counter(added) + Counter(rows_about(index, changed))
    said = list(warnings.fault_warnings(index))
    if request.task:
        briefed = Filter([kind for kind in KINDS if kind not in ("idea", "change")])
        matches = search(index, request.task, briefed, _TASK_MATCHES)
        row_of = index.rows_of_files(entry.file_path for entry in matches)
        places = {entry.file_path: place for place, entry in enumerate(reversed(matches), 3)}
        relevance = Counter({row: places[e.file_path] for row, e in index.at(row_of).items()})
        if not matches:
            said.append("No memory matches the task, so this is the general briefing.")
    chosen = _choose(index, relevance, shared_only=False)
    on_task = relevance.keys() if request.task else ()
    handoffs = index.at(chosen["next"][:20])
    # This branch's own handoff leads, whatever was merged in since.
    chosen["next"].sort(key=lambda r: r not in handoffs or handoffs[r].memory.branch != work.branch)
    if chosen["next"]:
        said += warnings.handoff_warnings(repository, work, handoffs[chosen["next"][0]])
    said += stop_warnings(index, repository, work)
    said += [*notes, *warnings.store_warnings(index, work, request.stale_days)]
    if request.fast:
        if chosen["conflicts"]:
            said.append(f"{counted(len(chosen['conflicts']), 'conflict')}: `engram validate`.")
        chosen = {"next": chosen["next"]}
    place = _place(work) + ("" if request.fast or any(chosen.values()) else f" {NOTHING_YET}")
    frame = Briefing(work.branch, work.commit, quote(place.strip()), [], list(map(quote, said)))
    wording = partial(_item, index, repository, work.branch, on_task, _room(chosen, request.budget))
    files = [] if request.fast else _likely_files(index, chosen, relevance)
    return _filled(frame, _offers(index, chosen, relevance, wording), files, request.budget)


def portable_briefing(index: Index, budget: int | None) -> Briefing:
    """The same on every clone: nothing private, nothing from git, nothing from the clock."""
    index.today = None
    chosen = _choose(index, Counter(), shared_only=True)
    frame = Briefing(None, None, "", [], [])
    offers = _offers(
        index, chosen, Counter(), partial(_item, index, None, None, (), _room(chosen, budget))
    )
    return _filled(frame, offers, _likely_files(index, chosen, Counter()), budget)


def _choose(index: Index, relevance: Counter[int], *, shared_only: bool) -> dict[str, list[int]]:
    """Each section's rows: the most relevant first, then the newest."""
    chosen = {}
    for plan in _PLANS:
        rows = [r for f in plan.filters for r in index.rows(f._replace(shared_only=shared_only))]
        if plan.name == "conflicts":
            rows = _disputed_rows(index, shared_only)
        chosen[plan.name] = sorted(rows, key=lambda r: -relevance.get(r, 0)) if relevance else rows
    return chosen


def _room(chosen: dict[str, list[int]], budget: int | None) -> int:
    """A budget that few memories share lets each say more."""
    each = (budget or DEFAULT_BUDGET) // max(1, sum(map(len, chosen.values())))
    return max(1, min(each // _TOKENS_EACH, _MOST_ROOM))


def _disputed_rows(index: Index, shared_only: bool) -> list[int]:
    """One memory for each disagreement; its line names the others."""
    paths = [f.file_path or "" for f in index.findings() if f.code in ("conflict", "parked")]
    # A finding belongs to the newest file in it, which may be a change and not its target.
    targets = {e.memory.target for e in index.at(index.rows_of_files(paths)).values()}
    paths += [entry.file_path for entry in index.with_ids(targets)]
    rows = index.rows_of_files(paths)
    return index.rows(Filter(rows=rows, include_hidden=True, shared_only=shared_only))


def _filled(
    frame: Briefing, offers: list[Offer], files: list[Item], budget: int | None
) -> Briefing:
    budget = DEFAULT_BUDGET if budget is None else budget
    if budget < SMALLEST_BUDGET:
        raise EngramError(
            f"a budget of {budget} tokens cannot hold a briefing",
            hint=f"Give at least {SMALLEST_BUDGET}, or use --fast.",
        )
    if files:
        section = Section("files", "Likely files", [], len(files), "engram resume --budget 5000")
        offers = [*offers, Offer(section, iter(files), 0, 2)]
    return fill(frame, offers, budget)


def _offers(
    index: Index, chosen: dict[str, list[int]], relevance: Counter[int], wording: _Wording
) -> list[Offer]:
    offers = []
    for plan in _PLANS:
        if rows := chosen.get(plan.name):
            section = Section(plan.name, plan.heading, [], len(rows), plan.command)
            shown = rows[:_MOST_HANDOFFS] if plan.name == "next" else rows
            pressing = sum(row in relevance for row in shown) if relevance else 0
            if plan.name in ("next", "conflicts", "frozen"):
                pressing = max(pressing, _MOST_HANDOFFS)
            items = _items(index, shown, plan.name, wording)
            offers.append(Offer(section, items, pressing, plan.share))
    return offers


def _items(index: Index, rows: list[int], section: str, wording: _Wording) -> Iterator[Item]:
    """Lazily: a store may hold thousands, and a briefing shows a few dozen."""
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        entries = index.at(batch)
        yield from (wording(row, entries[row], section) for row in batch)


def _item(
    index: Index,
    repository: Repository | None,
    branch: str | None,
    on_task: Container[int],
    room: int,
    row: int,
    entry: Entry,
    section: str,
) -> Item:
    if repository and entry.cites_files:
        from engram_py.recall.drift import with_citations

        entry = with_citations(repository, entry)
    lead = "For the task: " * (row in on_task)
    rooms = range(room, -1 if section == "next" else 0, -1)
    *fuller, text = (lead + line(index, entry, section, branch, each) for each in rooms)
    return Item(entry, text, tuple(fuller))


def _likely_files(
    index: Index, chosen: dict[str, list[int]], relevance: Counter[int]
) -> list[Item]:
    """The paths named by the latest handoff and by the memories that bear on the work."""
    current = {row for rows in chosen.values() for row in rows[:_TASK_MATCHES]}
    leading = sorted(index.at(current & relevance.keys()), key=lambda row: -relevance[row])
    rows = chosen["next"][:1] + (leading or [rows[0] for rows in chosen.values() if rows])
    entries = index.at(rows)
    named: dict[str, Entry] = {}
    for entry in (entries[row] for row in rows):
        for path in filter(None, map(bare_path, entry.memory.places)):
            named.setdefault(path, entry)
    items = [
        Item(entry, quote(f"{clip(path, 120)} (#{entry.id})")) for path, entry in named.items()
    ]
    return items[:_MOST_FILES]


def _place(work: WorkState) -> str:
    if not work.branch and not work.commit:
        return ""
    where = f"On {clip(work.branch, 80)}" if work.branch else "Detached"
    at = f" at {work.commit[:7]}" if work.commit else ""
    dirty = f", {counted(len(work.uncommitted), 'uncommitted file')}" if work.uncommitted else ""
    return f"{where}{at}{dirty}."
