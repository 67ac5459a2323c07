"""Evidence against a proposal: from a memory's words, its examples, and a revert's subject."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from engram_py.guard.evidence.profile import EXCUSED, OUTRIGHT, Evidence, Intent, Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.model.likeness import closest
from engram_py.model.memory import Memory
from engram_py.model.rule_places import REVERT_LABEL, UNNAMED_CHANGE
from engram_py.model.sides import BANNED, PRESCRIBED, SUBJECT, SUSPECT, has_failed
from engram_py.model.triggers import PROPOSAL, Example, Trigger
from engram_py.text.words import content_stems, is_everyday, split_words, stem

_USUAL_WORDS = 45
_MOST_OF = 0.75
_REMOVAL = frozenset(map(stem, ("delete", "drop", "strip", "uninstall", "replace")))

# Similarity thresholds: the proposal repeats an example, or closely resembles it.
_SAME, _MUCH_LIKE = 0.9, 0.6

_COMMIT_TYPE = r"^\w+(?:\([^)]*\))?!?: "
_FEWEST_WORDS, _MOST_OF_SUBJECT = 2, 0.75


def shared_words(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    passage = intent.words
    shared = _shared(passage, profile, rarity)
    if not _is_distinctive(shared, profile):
        return
    as_said = {stem(word): word for word in passage}
    ranked = sorted(shared, key=lambda root: -shared[root])
    *others, last = [as_said[root] for root in ranked[:3] if shared[root] > shared[ranked[0]] / 3]
    reason = f"both concern {', '.join(others)}{' and ' if others else ''}{last}"
    # A long body shares words with anything.
    brevity = min(1.0, _USUAL_WORDS / len(profile.words)) ** 0.5

    def weight(*sides: int) -> float:
        return sum(value for root, value in shared.items() if profile.words[root] in sides)

    in_title = sum(value for root, value in shared.items() if root in profile.title)
    yield Evidence("share of the title", in_title / max(1, len(profile.title)), reason)
    yield Evidence("banned words", weight(BANNED), reason)
    yield Evidence("suspect words", weight(SUSPECT) * brevity, reason)
    yield Evidence("prescribed words", weight(PRESCRIBED) * brevity, reason)
    yield Evidence("any words", sum(shared.values()) ** 0.5 * brevity, reason)
    yield Evidence("a second word", shared[ranked[1]] * brevity if ranked[1:] else 0, reason)
    pairs = {(stem(a), stem(b)): (a, b) for a, b in pairwise(passage) if a != b}
    for pair in pairs.keys() & profile.pairs.keys():
        if profile.pairs[pair] != PRESCRIBED:
            strength = rarity(*pairs[pair]) * sum(map(rarity, pairs[pair])) / 2
            yield Evidence("word pair", strength * brevity, reason)
    for ban in (ban for ban in profile.bans if ban <= shared.keys()):
        said = " ".join(word for root, word in as_said.items() if root in ban)
        strength = min(1.0, sum(shared[root] for root in ban))
        yield Evidence("whole ban", strength, f"the memory rules out {said}")
        if ban <= profile.title and _proposes_just_that(intent, ban):
            yield Evidence(OUTRIGHT, reason=f"the memory rules out {said}")
    if in_title and _restates_title(intent, profile):
        yield Evidence(OUTRIGHT, reason=reason)
    around = _shared([word for word in intent.context if stem(word) not in shared], profile, rarity)
    yield Evidence("words around", sum(around.values()) ** 0.5 * brevity, reason)


def quoted_code(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    # The context of a failure does not identify what failed.
    failed = has_failed(profile.entry.memory, profile.entry.status)
    idle = (PRESCRIBED, SUBJECT) if failed else (PRESCRIBED,)
    said = intent.spelling.lower()
    for literal in profile.literals:
        if literal.side not in idle and all(piece.lower() in said for piece in literal.pieces):
            words = split_words(literal.written) or [literal.pieces[0].strip()]
            specificity, reason = rarity.specificity(*words), f"it uses {literal.written}"
            is_one_word = literal.written.isalpha() and len(words) == 1
            kind = "code in the title" if literal.in_title else "code in the body"
            yield Evidence(kind, rarity(*words) if is_one_word else specificity, reason)
            if specificity and literal.side == BANNED and not is_one_word:
                yield Evidence(OUTRIGHT, reason=reason)


def removal(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    """Excuse a proposal that removes what the memory bans, unless removal itself is banned."""
    if not intent.leaving:
        return
    triggers = map(Trigger.parse, profile.entry.memory.triggers)
    triggered = [trigger.pattern for trigger in triggers if trigger.type in ("text", "package")]
    banned = set(content_stems(" ".join(triggered))).union(*profile.bans)
    leaving = {stem(word) for word in intent.leaving}
    staying = {stem(word) for word in intent.words if word not in intent.leaving}
    if banned & leaving and not banned & staying and not (banned | profile.title) & _REMOVAL:
        yield Evidence(EXCUSED)


def _is_distinctive(shared: dict[str, float], profile: Profile) -> bool:
    sides = [profile.words[root] for root in shared]
    # Sharing only a failure's context (the cache, in "X for the cache") does not repeat it.
    if has_failed(profile.entry.memory, profile.entry.status) and set(sides) == {SUBJECT}:
        return False
    rare = [root for root in shared if not is_everyday(root)]
    return len(rare) > 1 or BANNED in sides or not profile.title.isdisjoint(shared)


def _proposes_just_that(intent: Intent, ban: set[str]) -> bool:
    if intent.medium:
        return False
    proposed = set(content_stems(" ".join(w for w in intent.words if w not in intent.leaving)))
    is_named = ban <= set(content_stems(" ".join(intent.names)))
    return ban <= proposed and (is_named or len(ban) * 2 >= len(proposed))


def _restates_title(intent: Intent, profile: Profile) -> bool:
    if intent.medium or profile.entry.kind == "constraint":
        return False
    title = {stem(word) for word in split_words(profile.entry.title)}
    shared = title.intersection(map(stem, intent.words))
    is_about_it = all(profile.words.get(root) != PRESCRIBED for root in shared)
    return is_about_it and len(shared) >= max(3, len(title) * _MOST_OF)


def _shared(words: Sequence[str], profile: Profile, rarity: Rarity) -> dict[str, float]:
    weighed = {stem(word): rarity(word) for word in words if stem(word) in profile.words}
    return {root: value for root, value in weighed.items() if value}


def examples(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    against, fine = _parsed(profile.entry.memory)
    if not against:
        return
    yield from _by_words(intent, against, fine, rarity)
    bad, example = closest(intent.text, PROPOSAL, against)
    good, _ = closest(intent.text, PROPOSAL, fine)
    if bad > good:
        reason = f"it is like the example {example}"
        yield Evidence("spelt like an example", (bad - good) * bad, reason, "example")
        if bad >= _SAME and set(split_words(example)) <= set(intent.words):
            yield Evidence(OUTRIGHT, reason=reason, basis="example")


def is_fine(intent: Intent, memory: Memory) -> bool:
    bad, good = (closest(intent.text, PROPOSAL, among)[0] for among in _parsed(memory))
    return good >= max(bad, _MUCH_LIKE)


def _parsed(memory: Memory) -> tuple[list[Example], list[Example]]:
    return list(map(Example.parse, memory.against)), list(map(Example.parse, memory.fine))


def _by_words(
    intent: Intent, against: list[Example], fine: list[Example], rarity: Rarity
) -> Iterator[Evidence]:
    """Yield evidence from the rare words shared with examples of any form."""
    said = {stem(word): word for word in intent.words}

    def likeness(example: Example) -> float:
        stems = _stems(example.text)
        shared = sum(rarity(said[root]) for root in stems & said.keys())
        return shared / max(1, len(stems) * len(said)) ** 0.5 if shared else 0.0

    best = max(against, key=likeness, default=None)
    pairs = {(stem(a), stem(b)): (a, b) for a, b in pairwise(intent.words)}
    for example in against:
        for pair in pairs.keys() & set(pairwise(map(stem, split_words(example.text)))):
            reason = f"it is like the example {example.text}"
            yield Evidence("word pair of an example", rarity(*pairs[pair]), reason, "example")
    if best:
        reason = f"it is like the example {best.text}"
        yield Evidence("worded like an example", likeness(best), reason, "example")
        only_against = frozenset().union(*(_stems(example.text) for example in against))
        only_against = only_against.difference(*(_stems(example.text) for example in fine))
        weight = sum(rarity(said[root]) ** 2 for root in only_against & said.keys())
        yield Evidence("words of the examples", weight**0.5, reason, "example")


@lru_cache(maxsize=512)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, split_words(text)))


def restated_subject(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    """Yield evidence if the proposal restates, or undoes, a reverted commit's subject.

    A subject mostly names a part of the project, so sharing only some of its words is ordinary.
    """
    label, _, subject = profile.entry.title.partition(": ")
    if label != REVERT_LABEL or subject.startswith(UNNAMED_CHANGE):
        return
    subject = re.sub(_COMMIT_TYPE, "", subject)
    # A name such as OpenOffice is two words only while it keeps its capitals.
    spelt = {word.lower(): word for word in re.findall(r"\w+", subject)}
    proposed = _all_stems(" ".join(spelt.get(word, word) for word in intent.words))
    tried = _all_stems(subject)
    shared = proposed & tried
    if len(shared) < max(_FEWEST_WORDS, len(tried) * _MOST_OF_SUBJECT):
        return
    removed = _all_stems(" ".join(spelt.get(word, word) for word in intent.leaving))
    undone = (removed & tried) - _removed_by(subject)
    is_tests_or_docs = intent.medium and proposed - tried
    if undone == shared:  # taking the change out agrees with the revert
        yield Evidence(EXCUSED)
    elif not (undone or is_tests_or_docs) and shared.intersection(content_stems(subject)):
        yield Evidence(OUTRIGHT, reason="it restates the change that was reverted")


def _all_stems(text: str) -> set[str]:
    return set(map(stem, split_words(text)))


def _removed_by(subject: str) -> set[str]:
    from engram_py.actions.sentences import proposals

    removed: set[str] = set()
    for proposal in proposals(subject):
        removed |= _all_stems(proposal.text) - _all_stems(proposal.brought_in)
    return removed
