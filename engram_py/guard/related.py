"""The memories that a prompt calls up. A question counts here, where guard would pass it."""

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.facts.gather import Facts
from engram_py.guard.facts.sentences import Proposal, sentences
from engram_py.guard.judgement import Match
from engram_py.guard.verdict import guessed_matches, rule_matches

_MOST_READ = 2000


def related(index: Index, repository: Repository, text: str) -> list[Match]:
    """Best first."""
    said = [Proposal([sentence], sentence) for sentence in sentences(text[:_MOST_READ])]
    facts = Facts(repository, proposals=said)
    matches = [*guessed_matches(index, facts), *rule_matches(index, facts)]
    found = {match.entry.id: match for match in matches if match.verdict}.values()
    return sorted(found, key=lambda match: (-match.strength, -match.entry.id))
