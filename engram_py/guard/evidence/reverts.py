"""Evidence that a proposal is a reverted change again.

A revert's title is a commit's subject, which mostly names a part of the project. Sharing some of
its words is ordinary work there, so only a restatement counts.
"""

import re
from collections.abc import Iterator

from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.source import EXCUSED, OUTRIGHT, Evidence
from engram_py.model.rule_places import REVERT_LABEL, UNNAMED_CHANGE
from engram_py.model.words import split_words, stem, telling_stems

_COMMIT_TYPE = r"^\w+(?:\([^)]*\))?!?: "
_FEWEST_WORDS, _MOST_OF_SUBJECT = 2, 0.75


def restated_subject(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    label, _, subject = profile.entry.title.partition(": ")
    if label != REVERT_LABEL or subject.startswith(UNNAMED_CHANGE):
        return
    subject = re.sub(_COMMIT_TYPE, "", subject)
    # A name such as OpenOffice is two words only while it keeps its capitals.
    spelt = {word.lower(): word for word in re.findall(r"\w+", subject)}
    proposed = _stems(" ".join(spelt.get(word, word) for word in intent.words))
    tried = _stems(subject)
    shared = proposed & tried
    if len(shared) < max(_FEWEST_WORDS, len(tried) * _MOST_OF_SUBJECT):
        return
    removed = _stems(" ".join(spelt.get(word, word) for word in intent.leaving))
    undone = (removed & tried) - _removed_by(subject)
    is_tests_or_docs = intent.medium and proposed - tried
    if undone == shared:  # taking the change out agrees with the revert
        yield Evidence(EXCUSED)
    elif not (undone or is_tests_or_docs) and shared.intersection(telling_stems(subject)):
        yield Evidence(OUTRIGHT, reason="it restates the change that was reverted")


def _stems(text: str) -> set[str]:
    return set(map(stem, split_words(text)))


def _removed_by(subject: str) -> set[str]:
    from engram_py.actions.sentences import proposals

    removed: set[str] = set()
    for proposal in proposals(subject):
        removed |= _stems(proposal.text) - _stems(proposal.brought_in)
    return removed
