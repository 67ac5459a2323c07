"""Which memories a proposal seems to go against. Its author asked, so can judge a guess."""

from collections.abc import Iterator
from itertools import islice, pairwise

from engram_py.actions.gather import Facts
from engram_py.cache.index import Filter, Index
from engram_py.guard.evidence import signs
from engram_py.guard.evidence.profile import (
    EXCUSED,
    OUTRIGHT,
    TEST,
    Evidence,
    Intent,
    Profile,
    Source,
    intent_of,
    profile_of,
)
from engram_py.guard.evidence.rarity import Rarity, RarityInRepository
from engram_py.guard.evidence.weights import WEIGHTS
from engram_py.guard.judgement import Guess
from engram_py.model.entry import Entry
from engram_py.model.memory import WARNING_KINDS
from engram_py.model.rule_places import is_learned_revert
from engram_py.model.sides import has_failed
from engram_py.model.triggers import proposals_against
from engram_py.text.globs import concerns, lookup_keys
from engram_py.text.words import is_everyday

_MOST_PROPOSALS, _MOST_BY_WORDS, _MOST_BY_PATH, _MOST_TERMS = 200, 10, 40, 400
_COLUMN_WEIGHTS = (4, 2, 1, 1)
_CONSIDERED = Filter(kinds=WARNING_KINDS, include_hidden=True)
_OUTRIGHT_SCORE = 10.0


def circumstances(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    entry, memory = profile.entry, profile.entry.memory
    yield Evidence("start")
    yield Evidence("failed before", has_failed(memory, entry.status))
    if intent.medium and intent.medium != TEST:
        yield Evidence("about docs or looks")
    elif intent.medium and "test" not in f"{memory.title} {memory.topics}".lower():
        yield Evidence("about tests", not any(concerns(memory.paths, p) for p in intent.paths))


SOURCES: list[Source] = [
    signs.quoted_code,
    signs.shared_words,
    signs.removal,
    signs.restated_subject,
    signs.examples,
    circumstances,
]


def guesses(index: Index, facts: Facts) -> Iterator[Guess]:
    in_store, in_repository = Rarity(index), RarityInRepository(index, facts.repository)
    for intent, profile in pairs(index, facts):
        # The repository can only lower a score, so it is read only to confirm a guess.
        if _guess(intent, profile, in_store) and (guess := _guess(intent, profile, in_repository)):
            yield guess


def pairs(index: Index, facts: Facts) -> Iterator[tuple[Intent, Profile]]:
    """Each proposal, with each memory that is worth weighing against it."""
    intents = [intent_of(one, facts.files) for one in facts.proposals[:_MOST_PROPOSALS]]
    for entry in _candidates(index, intents):
        for intent in intents:
            if not signs.is_fine(intent, entry.memory):
                yield intent, profile_of(entry)


def _candidates(index: Index, intents: list[Intent]) -> list[Entry]:
    keys = {key for intent in intents for path in intent.paths for key in lookup_keys(path)}
    placed = [anchor.row for anchor in index.anchors(["path"], keys)] if keys else []
    rows = index.rows(_CONSIDERED._replace(rows=placed), _MOST_BY_PATH) if placed else []
    terms = dict.fromkeys(term for intent in intents for term in _terms(intent))
    if expression := " OR ".join(f'"{term}"' for term in islice(terms, _MOST_TERMS)):
        most = _MOST_BY_WORDS + min(len(intents), _MOST_BY_WORDS)
        rows += index.best_matches(expression, _COLUMN_WEIGHTS, _CONSIDERED, most)
    return list(index.at(rows).values()) if rows else []


def _terms(intent: Intent) -> Iterator[str]:
    for line in (intent.words, intent.context):
        yield from (word for word in line if not is_everyday(word))
        yield from (f"{a} {b}" for a, b in pairwise(line) if is_everyday(a) and is_everyday(b))


def evidence(intent: Intent, profile: Profile, rarity: Rarity) -> dict[str, Evidence]:
    """Return the strongest evidence of each kind."""
    memory = profile.entry.memory
    # Until an agent rewrites it, a revert's words only name the part of the project that it was in.
    is_plain = is_learned_revert(memory) and not proposals_against(memory)
    sources = [signs.restated_subject] if is_plain else SOURCES
    found = [each for source in sources for each in source(intent, profile, rarity)]
    found.sort(key=lambda each: (each.strength, each.basis == "example"))
    return {each.kind: each for each in found if each.strength}


def column_of(entry: Entry) -> int:
    """Return the column of WEIGHTS to use: prose counts for less in a memory with examples."""
    return 1 if entry.memory.against else 0


def _guess(intent: Intent, profile: Profile, rarity: Rarity) -> Guess | None:
    found = evidence(intent, profile, rarity)
    if EXCUSED in found:
        return None
    outright = found.pop(OUTRIGHT, None)
    column = column_of(profile.entry)
    points = {each: each.strength * WEIGHTS[kind][column] for kind, each in found.items()}
    score = sum(points.values())
    if outright:
        return Guess(
            profile.entry, outright.basis, _OUTRIGHT_SCORE + max(0, score), outright.reason
        )
    reasons = {each: value for each, value in points.items() if each.reason and value > 0}
    if score <= 0 or not reasons:
        return None
    by_examples = sum(value for each, value in reasons.items() if each.basis == "example")
    basis = "example" if by_examples >= sum(reasons.values()) / 3 else "words"
    lead = max((each for each in reasons if each.basis == basis), key=reasons.__getitem__)
    return Guess(profile.entry, basis, score, lead.reason)
