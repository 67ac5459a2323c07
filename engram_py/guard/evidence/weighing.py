"""Which memories an action seems to go against."""

from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.guard.evidence.inference import inferred
from engram_py.guard.evidence.intent import Understood, intents_of
from engram_py.guard.facts.gather import Facts
from engram_py.model.entry import Entry


class Guess(NamedTuple):
    entry: Entry
    basis: str
    score: float
    reason: str


def guesses(index: Index, facts: Facts) -> list[Guess]:
    texts = [proposal.text for proposal in facts.proposals]
    understood = Understood(list(facts.steps), list(facts.edits), texts, facts.files)
    return [
        Guess(entry, "words" if found.by_content else "path", found.strength, found.reason)
        for entry, found in inferred(index, intents_of(understood, facts.repository))
    ]
