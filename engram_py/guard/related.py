"""The memories that a prompt calls up. Search ranks them, and a gate decides whether to speak."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.vocabulary import is_everyday, split_words, stem
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.gather import Facts, facts_of
from engram_py.guard.facts.programs import words
from engram_py.guard.facts.sentences import Proposal, reads_as_command, sentences
from engram_py.guard.judgement import Match
from engram_py.guard.verdict import guessed_matches, rule_matches
from engram_py.model.entry import Entry
from engram_py.model.memory import KINDS
from engram_py.model.verdict import Verdict
from engram_py.recall.search import search
from engram_py.store.config import Config

_RECALLED = Filter(kinds=[kind for kind in KINDS if kind not in ("change", "handoff", "idea")])
# How people steer an agent, whatever the project is about.
_CHAT = words(
    """thanks thank please ok okay sure great nice perfect cool lgtm sorry hello hi hey continue
    proceed ahead commit push merge undo revert retry again explain summarize summarise changes
    looks sounds wait actually maybe think diff branch pr help git merged remove folder"""
)
_FAILURE_WORDS = ("error", "exception", "fail", "fatal", "panic")
_MOST_RANKED = 3
# Of a long paste, the request stands at one end and the point in the lines about a failure.
_SENTENCES_AT_EACH_END, _MOST_FAILURES, _LONGEST_SENTENCE = 3, 4, 300
# What a shared word counts for, where a rare one in the title counts 1.
_EVERYDAY, _LEAST_TELLING, _IN_THE_BODY = 0.15, 0.4, 0.7
_ENOUGH, _ENOUGH_TO_FOLLOW, _RARE = 0.85, 0.8, 0.8
# A memory follows the best one only with this share of its search score.
_CLOSE_BEHIND = 0.4
# A longer prompt shares more words by chance.
_USUAL_LENGTH = 8
_MANY = 10


class _Overlap(NamedTuple):
    weight: float
    telling: list[str]
    is_enough: bool


def related(index: Index, repository: Repository, config: Config, text: str) -> list[Match]:
    """Best first. A question counts here, where guard would pass it."""
    said = _essentials(text)
    if len(said) == 1 and reads_as_command(said[0]):
        facts = facts_of(Action(command=said[0]), repository)
        found = [*rule_matches(index, facts), *guessed_matches(index, facts)]
    else:
        facts = Facts(repository, proposals=[Proposal([sentence], sentence) for sentence in said])
        found = [*rule_matches(index, facts), *_by_words(index, config, said)]
    return list({match.entry.id: match for match in found if match.verdict}.values())


def _essentials(text: str) -> list[str]:
    said = [sentence[:_LONGEST_SENTENCE] for sentence in sentences(text)]
    failures = [line for line in said if any(word in line.lower() for word in _FAILURE_WORDS)]
    ends = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    return list(dict.fromkeys([*ends, *failures[-_MOST_FAILURES:]]))


def _by_words(index: Index, config: Config, said: Sequence[str]) -> list[Match]:
    query = " ".join(said)
    asked = {stem(word): word for word in split_words(query)}
    if _CHAT.issuperset(asked.values()):
        return []
    rarity = Rarity(index)
    found: list[Match] = []
    for entry in search(index, query, _RECALLED, _MOST_RANKED, config):
        overlap = _overlap(asked, entry, rarity, config.synonyms)
        if found:
            is_close = -entry.score >= found[0].strength * _CLOSE_BEHIND
            speaks = bool(is_close and overlap.telling and overlap.weight >= _ENOUGH_TO_FOLLOW)
        else:
            speaks = overlap.is_enough
        if speaks:
            reason = f"both concern {', '.join(overlap.telling[:3] or asked.values())}"
            found.append(Match(entry, Verdict.READ_FIRST, reason, -entry.score))
    return found


def _overlap(
    asked: dict[str, str], entry: Entry, rarity: Rarity, synonyms: Sequence[Sequence[str]]
) -> _Overlap:
    memory = entry.memory
    heading = _stems(" ".join((memory.title, *memory.topics)), synonyms)
    rest = (memory.body, memory.instead, entry.standing.reason, *memory.places, *memory.against)
    held = heading | _stems(" ".join(rest), synonyms)
    shared = {root: word for root, word in asked.items() if root in held}
    telling = [word for word in shared.values() if _is_telling(word) and rarity(word)]
    weight = sum(
        (max(rarity(word), _LEAST_TELLING) if word in telling else _EVERYDAY)
        * (1 if root in heading else _IN_THE_BODY)
        for root, word in shared.items()
    )
    length = sum(not is_everyday(word) for word in asked.values())
    weight /= max(1, length / _USUAL_LENGTH) ** 0.5
    # One word is enough only when it is half of what the prompt says, and names the memory or is
    # rare among many.
    names_it = any(stem(word) in heading for word in telling) or rarity.store_size >= _MANY
    is_rare = max(map(rarity, telling), default=0) >= _RARE
    is_the_subject = names_it and is_rare and len(telling) * 2 >= length
    shares_enough = bool(telling) and len(shared) > 1 and weight >= _ENOUGH
    # Such as "make test", which has no telling word.
    is_quoted = len(asked) > 1 and asked.keys() <= heading and _CHAT.isdisjoint(asked.values())
    return _Overlap(weight, telling, is_the_subject or shares_enough or is_quoted)


def _is_telling(word: str) -> bool:
    return word not in _CHAT and not is_everyday(word)


def _stems(text: str, synonyms: Sequence[Sequence[str]]) -> set[str]:
    held = set(map(stem, split_words(text)))
    for group in synonyms:
        forms = [set(map(stem, split_words(form))) for form in group]
        if any(form and form <= held for form in forms):
            held = held.union(*forms)
    return held
