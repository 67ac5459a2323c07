"""Finding the contradictions in a store, without comparing every memory with every other."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from engram_py.cache.index import Filter, Index
from engram_py.contradictions.pairs import Contradiction, contradiction_between
from engram_py.contradictions.phrases import words_in
from engram_py.contradictions.stance import KINDS, MOST_READ, STATUSES, Stance, takes_a_side
from engram_py.contradictions.triggers import forbidding
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.terms import STOP_WORDS, words_of
from engram_py.recall.query import quoted

_LIVE = Filter(KINDS, STATUSES)
_TRIGGER_ANCHORS = ("trigger:command", "trigger:package", "trigger:text", "trigger:edit")
_MOST_CANDIDATES = 40
_RAREST_WORDS = 3
_MOST_QUERY_WORDS = 24
# With more memories than this to look up, one pass over the store is quicker.
_MOST_LOOKUPS = 50

Pair = tuple[Stance, Stance]


def in_store(index: Index, *, shared_only: bool = False) -> list[Contradiction]:
    entries = index.entries(_LIVE._replace(shared_only=shared_only))
    stances = [Stance(entry) for entry in entries if takes_a_side(entry)]
    return _judged(index, [*_pairs_by_words(stances), *_pairs_by_triggers(stances)])


def involving(index: Index, entries: Sequence[Entry]) -> list[Contradiction]:
    """Those between one of these memories and any other."""
    if len(entries) <= _MOST_LOOKUPS:
        return looked_up(index, entries)
    paths = {entry.file_path for entry in entries}
    return [c for c in in_store(index) if any(e.file_path in paths for e in c.entries)]


def looked_up(index: Index, entries: Iterable[Entry], only: Filter = _LIVE) -> list[Contradiction]:
    """The same through the full-text index, so the entries need not be in the store."""
    stances = [Stance(entry) for entry in entries if takes_a_side(entry)]
    triggers = index.anchors(_TRIGGER_ANCHORS) if stances else []
    trigger_clues = [(anchor.row, _clue(anchor.value)) for anchor in triggers]
    candidates = {stance: _candidates(index, stance, only, trigger_clues) for stance in stances}
    found = index.at(set().union(*candidates.values()))
    others = {row: Stance(entry) for row, entry in found.items() if takes_a_side(entry)}
    pairs = [
        (stance, others[row]) for stance in stances for row in candidates[stance] if row in others
    ]
    return _judged(index, pairs)


def stands_in(index: Index, found: Contradiction) -> bool:
    """Whether the same two ids contradict each other in another state of the store."""
    entries = index.with_ids(entry.id for entry in found.entries)
    stances = [Stance(entry) for entry in entries if takes_a_side(entry)]
    return bool(_judged(index, combinations(stances, 2)))


def _candidates(
    index: Index, stance: Stance, only: Filter, trigger_clues: list[tuple[int, str]]
) -> set[int]:
    title = [word for word in words_of(stance.memory.title) if word.lower() not in STOP_WORDS]
    clues = [clue for trigger in forbidding(stance) for clue in _clues(trigger.pattern)]
    refused = words_in(refusal.thing for refusal in stance.refusals)
    queries = (
        [quoted(word) for word in title],
        [quoted(clue) for clue in clues],
        # Its body can refuse what its title does not name. These words are stems.
        [f"title: {quoted(stem)}*" for stem in sorted(refused)],
    )
    rows: set[int] = set()
    for terms in filter(None, queries):
        expression = " OR ".join(terms[:_MOST_QUERY_WORDS])
        rows.update(index.best_matches(expression, (4, 0, 1, 0), only, _MOST_CANDIDATES))
    said = _prose(stance.memory)
    armed = [row for row, clue in trigger_clues if clue in said]
    return rows.union(index.rows(only._replace(rows=armed), _MOST_CANDIDATES) if armed else ())


def _pairs_by_words(stances: list[Stance]) -> Iterator[Pair]:
    """A refusal meets only the memories that ask for one of its rarest words."""
    askers = defaultdict(list)
    for stance in stances:
        for word in stance.wanted_words:
            askers[word].append(stance)
    for refuser in stances:
        for refusal in refuser.refusals:
            refused = words_in([refusal.thing, *refusal.setting])
            words = sorted(refused & askers.keys())
            for word in sorted(words, key=lambda word: len(askers[word]))[:_RAREST_WORDS]:
                is_enough = refusal.is_rule or len(refused) == 1 or word in refuser.name_words
                for asker in askers[word][:_MOST_CANDIDATES]:
                    shares_more = len(refused & asker.wanted_words) > 1
                    if is_enough or shares_more or word in asker.name_words:
                        yield asker, refuser


def _pairs_by_triggers(stances: list[Stance]) -> Iterator[Pair]:
    """A trigger meets only the memories that hold its rarest word."""
    clues = {stance: [_clues(t.pattern) for t in forbidding(stance)] for stance in stances}
    sought = {clue for lists in clues.values() for words in lists for clue in words}
    holders = defaultdict(list)
    for stance in stances if sought else ():
        for clue in sought.intersection(_clues(_prose(stance.memory))):
            holders[clue].append(stance)
    for refuser, lists in clues.items():
        for words in lists:
            held = [holders[clue] for clue in words if holders[clue] not in ([], [refuser])]
            rarest = min(held, key=len, default=[])
            yield from ((asker, refuser) for asker in rarest[:_MOST_CANDIDATES])


def _prose(memory: Memory) -> str:
    return f"{memory.title} {memory.instead} {memory.body[:MOST_READ]}".lower()


def _clues(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _clue(pattern: str) -> str:
    return max(_clues(pattern), key=len, default=pattern)


def _judged(index: Index, pairs: Iterable[Pair]) -> list[Contradiction]:
    distinct = {frozenset(stance.entry.file_path for stance in pair): pair for pair in pairs}
    judged = (contradiction_between(*pair) for paths, pair in distinct.items() if len(paths) == 2)
    found = [one for one in judged if one and not _both_stand(index, one)]
    return sorted(found, key=lambda one: (one.asker.id, one.refuser.id))


def _both_stand(index: Index, found: Contradiction) -> bool:
    ids = {entry.id for entry in found.entries}
    return any(ids.issubset(change.memory.keeps) for change in index.linking_to(ids))
