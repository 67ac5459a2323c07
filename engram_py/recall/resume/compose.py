"""Putting a briefing together."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.git.state import WorkState, code_files
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import KINDS
from engram_py.model.quoting import quote
from engram_py.recall.checks import Checks
from engram_py.recall.filters import rows_about
from engram_py.recall.resume import warnings
from engram_py.recall.resume.briefing import DEFAULT_BUDGET, NOTHING_YET, Briefing, Item, Section
from engram_py.recall.resume.budget import Offer, Turn, fill
from engram_py.recall.resume.last_stop import stop_warnings
from engram_py.recall.resume.lines import line
from engram_py.recall.resume.loaded import loaded_rows
from engram_py.recall.resume.parts import Focus, Part, choose
from engram_py.recall.resume.warnings import lost_file_warnings
from engram_py.text.globs import bare_path
from engram_py.text.lines import clip, counted

SMALLEST_BUDGET = 300
_MOST_FILES = 6
_MOST_RANKED = 40
_BATCH = 12
_WAITING = Filter(["attempt", "rejection", "trap", "decision", "constraint"], ["active"])


class Request(NamedTuple):
    task: str = ""
    budget: int | None = None
    fast: bool = False
    stale_days: int = 21
    # The file or folder being worked on, from the root; empty for the whole repository.
    place: str = ""
    # The memories that match the task. Guard picks them, and is a layer above this one.
    matches: Sequence[Entry] = ()
    # The agent host that will read it, if that is known.
    host: str = ""


def local_briefing(
    index: Index, repository: Repository, work: WorkState, request: Request, notes: Sequence[str]
) -> Briefing:
    """`notes` are warnings that the caller worked out."""
    focus = _focus(index, repository, work, request)
    loaded = loaded_rows(index, repository, request.host)
    parts = choose(index, focus, loaded=loaded)
    said = list(warnings.fault_warnings(index))
    if request.task and not request.matches:
        said.append("No memory matches the task, so this is the general briefing.")
    said += warnings.handoff_warnings(index, repository, work.branch)
    said += stop_warnings(index, repository, work)
    said += [*notes, *lost_file_warnings(index, repository, work.commit)]
    said += warnings.store_warnings(index, work, request.stale_days)
    if request.fast:
        if conflicts := sum(len(part.rows) for part in parts if part.name == "conflicts"):
            said.append(f"{counted(conflicts, 'conflict')}: `engram validate`.")
        parts = [part for part in parts if part.name == "next"]
    state = _git_state(work)
    if any(part.turn == Turn.NEARBY for part in parts):
        state += f" Here is {clip(request.place, 120)}."
    if loaded and not request.fast:
        state += f" Not repeated here: {counted(len(loaded), 'rule')} from the instruction files."
    briefed = {*loaded, *(row for part in parts for row in part.rows)}
    waiting = index.confined.intersection(index.rows(_WAITING)).difference(briefed)
    if waiting and not request.fast:
        state += f" {len(waiting)} more wait for their files: `engram resume --file PATH`."
    elif not (request.fast or parts or loaded):
        state += f" {NOTHING_YET}"
    frame = Briefing(work.branch, work.commit, quote(state.strip()), [], list(map(quote, said)))
    offers = [_offer(index, repository, focus, part) for part in parts]
    if not request.fast:
        offers += _likely_files(index, parts, focus)
    return _filled(frame, offers, request.budget)


def portable_briefing(index: Index, budget: int | None) -> Briefing:
    """Build a briefing that is the same on every clone: no private memories, git state or clock."""
    index.today = None
    focus = Focus()
    parts = choose(index, focus, shared_only=True, loaded=loaded_rows(index, None, ""))
    offers = [_offer(index, None, focus, part) for part in parts]
    offers += _likely_files(index, parts, focus)
    return _filled(Briefing(None, None, "", [], []), offers, budget)


def _focus(index: Index, repository: Repository, work: WorkState, request: Request) -> Focus:
    changed = [*work.uncommitted, *work.branch_files]
    in_hand = rows_about(index, code_files(changed))
    focus = Focus(work.branch, in_hand=in_hand, has_hooks=True)
    if request.place:
        from engram_py.recall.resume.parts import nearness

        focus = focus._replace(nearness=nearness(index, repository.root, request.place))
    if request.matches:
        on_task = index.rows_of_files(entry.file_path for entry in request.matches)
        return focus._replace(relevance=_by_search(index, request.task), on_task=on_task)
    relevance = Counter([*index.rows_of_files(changed), *in_hand])
    return focus._replace(relevance=relevance)


def _by_search(index: Index, task: str) -> dict[int, int]:
    from engram_py.recall.search import search

    briefed = Filter([kind for kind in KINDS if kind not in ("idea", "change")])
    found = search(index, task, briefed, _MOST_RANKED)
    places = {entry.file_path: place for place, entry in enumerate(reversed(found), 1)}
    return {row: places[e.file_path] for row, e in index.at(index.rows_of_files(places)).items()}


def _filled(frame: Briefing, offers: list[Offer], budget: int | None) -> Briefing:
    budget = DEFAULT_BUDGET if budget is None else budget
    if budget < SMALLEST_BUDGET:
        raise EngramError(
            f"a budget of {budget} tokens cannot hold a briefing",
            hint=f"Give at least {SMALLEST_BUDGET}, or use --fast.",
        )
    return fill(frame, offers, budget)


def _offer(index: Index, repository: Repository | None, focus: Focus, part: Part) -> Offer:
    section = Section(part.name, part.heading, [], len(part.rows), part.command)
    return Offer(section, _items(index, repository, focus, part), part.claims(focus), part.share)


def _items(index: Index, repository: Repository | None, focus: Focus, part: Part) -> Iterator[Item]:
    """Yield items lazily: a store may hold thousands, and a briefing shows a few dozen."""
    checks = Checks(repository) if repository else None
    for start in range(0, len(part.rows), _BATCH):
        batch = part.rows[start : start + _BATCH]
        entries = index.at(batch)
        for row in batch:
            entry = checks.checked(entries[row]) if checks else entries[row]
            if not entry.speaks_unasked:
                continue
            if repository and entry.cites_files:
                from engram_py.recall.drift import with_citations

                entry = with_citations(repository, entry)
            lead = "For the task: " if row in focus.on_task else ""
            yield Item(entry, partial(line, index, entry, part.name, focus.branch, lead))


def _likely_files(index: Index, parts: list[Part], focus: Focus) -> list[Offer]:
    """The paths named by the leading handoff and by the memories that bear on the work."""
    current = [row for part in parts for row in part.rows[:_MOST_RANKED]]
    bearing = [row for row in current if row in (focus.on_task or focus.relevance)]
    rows = [part.rows[0] for part in parts if part.name == "next"]
    rows += sorted(bearing, key=lambda row: -focus.relevance.get(row, 0))
    entries = index.at(rows)
    named: dict[str, Entry] = {}
    for entry in (entries[row] for row in rows):
        for path in filter(None, map(bare_path, entry.memory.places)):
            named.setdefault(path, entry)
    items = [Item(entry, _file_line(path, entry)) for path, entry in named.items()][:_MOST_FILES]
    section = Section("files", "Likely files", [], len(items), "engram resume --budget 5000")
    claims = {Turn.ONE_OF_EACH: 1, Turn.REST: len(items)}
    return [Offer(section, iter(items), claims, 1)] if items else []


def _file_line(path: str, entry: Entry) -> Callable[[int], str]:
    return lambda _: quote(f"{clip(path, 120)} (#{entry.id})")


def _git_state(work: WorkState) -> str:
    if not work.branch and not work.commit:
        return ""
    where = f"On {clip(work.branch, 80)}" if work.branch else "Detached"
    at = f" at {work.commit[:7]}" if work.commit else ""
    dirty = f", {counted(len(work.uncommitted), 'uncommitted file')}" if work.uncommitted else ""
    return f"{where}{at}{dirty}."
