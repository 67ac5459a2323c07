"""The memories relevant to a prompt. Search ranks them, and thresholds decide which to show."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engram_py.actions.action import Action
from engram_py.actions.gather import Facts, facts_of
from engram_py.actions.sentences import Proposal, reads_as_command
from engram_py.cache.index import Filter, Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.failures import explain_failure
from engram_py.guard.judgement import Match
from engram_py.guard.prompt_words import (
    CHAT,
    essentials,
    has_meaning,
    is_distinctive,
    plain_words,
    root_of,
    subject_words,
)
from engram_py.guard.verdict import guessed_matches, rule_matches
from engram_py.model.entry import Entry
from engram_py.model.memory import KINDS, advice_of
from engram_py.model.prose import sections, without_import_footer
from engram_py.model.triggers import proposals_against
from engram_py.model.verdict import Verdict
from engram_py.recall.search import search
from engram_py.store.config import Config
from engram_py.text.terms import unspaced_runs

_RECALLED = Filter(kinds=[kind for kind in KINDS if kind not in ("change", "handoff", "idea")])
_MOST_RANKED = 4
_SETTLED = ("fixed", "not_applicable")
# What a shared word counts for, where a rare one in the title counts 1.
_LEAST_TELLING, _IN_THE_BODY = 0.4, 0.7
_EVERYDAY_IN_THE_TITLE, _EVERYDAY_IN_THE_BODY = 0.35, 0.05
_ENOUGH, _ENOUGH_TO_FOLLOW, _RARE = 0.9, 0.5, 0.8
# A runner-up is shown only if it has this share of the best search score.
_CLOSE_BEHIND = 0.4
# Lengths of a prompt, in words.
_SHORT, _FEW_WORDS, _USUAL_LENGTH = 3, 3, 8
# In a store of fewer memories, every word is rare.
_MANY = 10


def related(index: Index, repository: Repository, config: Config, text: str) -> list[Match]:
    """Return the memories relevant to a prompt, best first. Unlike in guard, questions count."""
    said = essentials(_unquoted(text))
    if len(said) == 1 and reads_as_command(said[0]):
        facts = facts_of(Action(command=said[0]), repository)
        found = [*rule_matches(index, facts)[0], *guessed_matches(index, facts)]
        # "tail latency is up" only begins like a command.
        if re.fullmatch(r"(?!git )(?:\w+,? ){3,}\w+\W?", said[0]):
            found += _by_words(index, config, said)
    else:
        facts = Facts(repository, proposals=[Proposal([sentence], sentence) for sentence in said])
        found = [*rule_matches(index, facts)[0], *explain_failure(index, "", text)]
        found += _by_words(index, config, said)
    first: dict[int, Match] = {}
    for match in found:
        if match.verdict:
            first.setdefault(match.entry.id, match)
    return list(first.values())


def for_task(notes: Sequence[Entry], task: str) -> list[Entry]:
    """Return the notes, those that share words with the task first.

    Attempts at other goals are dropped. So are other unrelated notes, once one note is about the
    task. Constraints, traps and frozen memories always stay.
    """
    asked = {root_of(word) for word in plain_words(task) if has_meaning(word)}
    shared = [asked & _all_roots(entry) for entry in notes]
    # A word counts for less the more notes contain it.
    holders = Counter(root for roots in shared for root in roots)
    scores = [sum(1 / holders[root] for root in roots) for roots in shared]
    best = max(scores)

    def stays(score: float, entry: Entry) -> bool:
        if entry.is_frozen or entry.kind in ("constraint", "trap") or not asked:
            return True
        return score >= best * _CLOSE_BEHIND if best else entry.kind != "attempt"

    ranked = sorted(zip(scores, notes, strict=True), key=lambda pair: -pair[0])
    return [entry for score, entry in ranked if stays(score, entry)]


def _unquoted(text: str) -> str:
    """Without the quotation marks that a shell or a paste may leave around a whole prompt."""
    inside = re.fullmatch(r'\s*["“](.*)["”]\s*', text, re.DOTALL)
    return inside[1] if inside else text


def _by_words(index: Index, config: Config, said: Sequence[str]) -> list[Match]:
    # To search, quotation marks would mean that a memory must hold those very words.
    text = re.sub('["“”]', " ", " ".join(said))
    words, is_foreign = subject_words(text)
    if CHAT.issuperset(words):
        return []
    query = " ".join(words) if is_foreign else text
    rarity = Rarity(index)
    overlaps = [
        _Overlap(words, entry, rarity, config.synonyms)
        for entry in search(index, query, _RECALLED, _MOST_RANKED, config)
    ]
    best = next((overlap for overlap in overlaps if overlap.is_enough(is_foreign)), None)
    if best is None:
        return []
    return [overlap.match() for overlap in overlaps if overlap is best or overlap.follows(best)]


class _Overlap:
    """The words that a prompt and a memory share."""

    def __init__(
        self, words: list[str], entry: Entry, rarity: Rarity, synonyms: Sequence[Sequence[str]]
    ) -> None:
        self._entry, self._rarity = entry, rarity
        self._asked = {root_of(word): word for word in words}
        self._heading = _roots(
            " ".join((entry.title, *entry.topics, *proposals_against(entry.memory))), synonyms
        )
        held = self._heading | _roots(_other_text(entry), synonyms)
        self._shared = [word for root, word in self._asked.items() if root in held]
        self._distinctive = [word for word in self._shared if is_distinctive(word) and rarity(word)]
        self._length = sum(map(has_meaning, self._asked.values()))
        self.score = -entry.score

    def is_enough(self, is_foreign: bool) -> bool:
        if self._distinctive and len(self._shared) > 1 and self._weight() >= _ENOUGH:
            return True
        # Two heading words suffice even if common, as they are in a store about one subject.
        in_heading = [w for w in self._shared if is_distinctive(w) and root_of(w) in self._heading]
        if len(in_heading) > 1 and len(in_heading) * 2 >= self._length:
            return True
        rare = [word for word in self._distinctive if self._rarity(word) >= _RARE]
        naming = [word for word in rare if root_of(word) in self._heading]
        # Across languages, a name is all that a prompt can share with a memory.
        if is_foreign and any(not unspaced_runs(word) for word in naming):
            return True
        # One word will do in a short prompt, if it names the memory or stands in few others.
        if naming and self._length <= _FEW_WORDS:
            return True
        is_rare_in_many = rare and self._rarity.store_size >= _MANY
        if (naming or is_rare_in_many) and 1 < self._length <= len(self._distinctive) * 2:
            return True
        return self._quotes_the_title()

    def follows(self, best: "_Overlap") -> bool:
        """Whether to show this as a runner-up to `best`, which takes a lower threshold."""
        is_settled = self._entry.status == "resolved" or self._entry.memory.outcome in _SETTLED
        if is_settled or not self._distinctive or self.score < best.score * _CLOSE_BEHIND:
            return False
        return self._weight() >= _ENOUGH_TO_FOLLOW

    def match(self) -> Match:
        reason = f"both concern {', '.join((self._distinctive or self._shared)[:3])}"
        return Match(self._entry, Verdict.READ_FIRST, reason, self.score)

    def _weight(self) -> float:
        # A longer prompt shares more words by chance.
        dilution = math.sqrt(max(1, self._length / _USUAL_LENGTH))
        return sum(map(self._worth, self._shared)) / dilution

    def _worth(self, word: str) -> float:
        is_in_heading = root_of(word) in self._heading
        if word not in self._distinctive:
            return _EVERYDAY_IN_THE_TITLE if is_in_heading else _EVERYDAY_IN_THE_BODY
        return max(self._rarity(word), _LEAST_TELLING) * (1 if is_in_heading else _IN_THE_BODY)

    def _quotes_the_title(self) -> bool:
        """Whether a short prompt, such as "make test", shares a word pair with the title."""
        in_title = set(pairwise(map(root_of, plain_words(self._entry.title))))
        return len(self._asked) <= _SHORT and not in_title.isdisjoint(pairwise(self._asked))


def _all_roots(entry: Entry) -> set[str]:
    """Return the word roots of all the memory's text except its paths."""
    unplaced = entry._replace(memory=entry.memory._replace(paths=()))
    return _roots(" ".join((entry.title, *entry.topics, _other_text(unplaced))), ())


def _other_text(entry: Entry) -> str:
    """Return the body and fields, without shared labels such as "Do not retry unless"."""
    memory = entry.memory
    body = sections(without_import_footer(memory.body)).values()
    fields = (*advice_of(memory).values(), *memory.places, *memory.against)
    return " ".join((*body, entry.standing.reason, *fields))


def _roots(text: str, synonyms: Sequence[Sequence[str]]) -> set[str]:
    held = set(map(root_of, plain_words(text)))
    for group in synonyms:
        forms = [set(map(root_of, plain_words(form))) for form in group]
        if any(form and form <= held for form in forms):
            held = held.union(*forms)
    return held
