"""Which memories an action seems to go against."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.guard.evidence import examples, literals, places, products, reverts, words
from engram_py.guard.evidence.candidates import candidates
from engram_py.guard.evidence.intent import FORMS, Intent, intents_of
from engram_py.guard.evidence.profile import Profile, profile_of
from engram_py.guard.evidence.rarity import Rarity, RarityInRepository, Sample
from engram_py.guard.evidence.source import EXCUSED, OUTRIGHT, Evidence, Source
from engram_py.guard.evidence.weights import WEIGHTS
from engram_py.guard.facts.effects import only_looks
from engram_py.guard.facts.gather import Facts
from engram_py.model.entry import Entry
from engram_py.model.rule_places import is_learned_revert

SOURCES: list[Source] = [
    literals.quoted_code,
    literals.quoted_command,
    products.packages,
    products.catalogued,
    words.shared_words,
    words.removal,
    reverts.restated_subject,
    examples.examples,
    places.circumstances,
]
# Reading is harmless, unless a memory says otherwise of that very command.
_SOURCES_FOR_A_READ: list[Source] = [literals.quoted_command, examples.examples]
_SOURCES_FOR_A_PATCH: list[Source] = [examples.examples, places.circumstances]
_OUTRIGHT_SCORE = 10.0


class Guess(NamedTuple):
    entry: Entry
    basis: str
    # Above zero. The fitted log-odds that the action goes against the memory, shifted.
    score: float
    reason: str


def guesses(index: Index, facts: Facts) -> list[Guess]:
    intents = intents_of(facts)
    in_store, sample = Rarity(index), Sample(facts.repository)
    best: dict[str, Guess] = {}
    for intent, profile in meetings(index, intents):
        guess = _guess(intent, profile, in_store)
        # The repository can only play evidence down, so it is read only before speaking.
        if guess and not intent.step:
            guess = _guess(intent, profile, RarityInRepository(index, sample, intent))
        if not guess and (path := places.by_path(intent, profile)):
            guess = Guess(profile.entry, "path", 0.0, f"it changes {path}")
        key = profile.entry.file_path
        if guess and (key not in best or guess.score > best[key].score):
            best[key] = guess
    return list(best.values())


def meetings(index: Index, intents: Sequence[Intent]) -> Iterator[tuple[Intent, Profile]]:
    """Each part of the action, with each memory that it may go against."""
    if not intents:
        return
    for entry in candidates(index, intents):
        for intent in intents:
            if not places.applies(intent, entry):
                continue
            if doubted := examples.less_what_is_fine(intent, entry.memory):
                yield doubted, profile_of(entry)


def evidence(intent: Intent, profile: Profile, rarity: Rarity) -> dict[str, Evidence]:
    """The strongest of each kind."""
    is_read = intent.step and only_looks(intent.step)
    sources = _SOURCES_FOR_A_READ if is_read else SOURCES
    memory = profile.entry.memory
    # A revert's title names the subject of its files, so all later work there shares its words.
    if intent.edit and memory.against and is_learned_revert(memory):
        sources = _SOURCES_FOR_A_PATCH if examples.resembles_a_line(intent, memory) else []
    elif intent.step and is_learned_revert(memory):
        is_like_one = examples.resembles_a_line(intent, memory)
        sources = [examples.examples] if is_like_one else [reverts.reverted_package]
    found = [each for source in sources for each in source(intent, profile, rarity)]
    if is_read:
        found = [each for each in found if each.kind in (OUTRIGHT, EXCUSED)]
    found.sort(key=lambda each: (each.strength, each.basis == "example"))
    return {each.kind: each for each in found if each.strength}


def column_of(intent: Intent, entry: Entry) -> int:
    """Prose counts for less in a memory that has examples."""
    return FORMS.index(intent.form) + (len(FORMS) if entry.memory.against else 0)


def _guess(intent: Intent, profile: Profile, rarity: Rarity) -> Guess | None:
    found = evidence(intent, profile, rarity)
    if EXCUSED in found:
        return None
    outright = found.pop(OUTRIGHT, None)
    column = column_of(intent, profile.entry)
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
