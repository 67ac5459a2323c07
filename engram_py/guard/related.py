"""The memories that a prompt calls up. A question counts here, where guard would pass it."""

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.intent import Understood, intents_of
from engram_py.guard.facts import sentences
from engram_py.guard.judgement import Match
from engram_py.guard.verdict import inferred_matches, triggered_matches

_STRONG = 1.4
_MOST_READ = 2000


def related(index: Index, repository: Repository, text: str) -> list[Match]:
    """Strong matches only, best first."""
    said = Understood([], [], sentences.clauses(text[:_MOST_READ]), ())
    inferred = inferred_matches(index, intents_of(said, repository))
    matches = [*inferred, *triggered_matches(index, said)]
    found = {m.entry.id: m for m in matches if m.verdict and m.strength >= _STRONG}.values()
    return sorted(found, key=lambda match: (-match.strength, -match.entry.id))
