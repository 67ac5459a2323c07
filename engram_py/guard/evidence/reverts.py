"""Evidence that a proposal or a command is a reverted change again.

A revert's title is a commit's subject, which mostly names a part of the project. Sharing some of
its words is ordinary work there, so only a restatement counts, or adding the same package.
"""

import re
from collections.abc import Iterator

from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.source import EXCUSED, OUTRIGHT, Evidence
from engram_py.guard.evidence.vocabulary import name_key, split_words, stem, telling_stems
from engram_py.model.memory import Memory
from engram_py.model.rule_places import REVERT_LABEL, UNNAMED_CHANGE
from engram_py.model.triggers import ADDED, PROPOSAL, Example

_COMMIT_TYPE = r"^\w+(?:\([^)]*\))?!?: "
_BROUGHT_IN = r"(?i)\b(?:add|adopt|use|using|with|bump|upgrade|to) (?=`?(@?\w[\w./-]*\w))"
# An example does not say which file it is from, and this is code, however like an entry it looks.
_ASSIGNMENT = r"[\w.]+ ?= ?[A-Za-z_]"
# These renew a package that the project has already.
_REFRESHING = frozenset(("update", "upgrade", "up"))
_FEWEST_WORDS, _MOST_OF_SUBJECT = 2, 0.75


def restated_subject(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    label, _, subject = profile.entry.title.partition(": ")
    if intent.form != PROPOSAL or label != REVERT_LABEL or subject.startswith(UNNAMED_CHANGE):
        return
    subject = re.sub(_COMMIT_TYPE, "", subject)
    # A name such as OpenOffice is two words only while it keeps its capitals.
    spelt = {word.lower(): word for word in re.findall(r"\w+", subject)}
    proposed = _stems(" ".join(spelt.get(word, word) for word in intent.words[0]))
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


def reverted_package(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    if not intent.packages or (intent.step and _REFRESHING.intersection(intent.step.operands[:2])):
        return
    reverted = _packages_of(profile.entry.memory)
    for package in intent.packages:
        if name_key(package) in reverted:
            reason = f"it adds {package}, as the reverted change did"
            yield Evidence(OUTRIGHT, reason=reason, basis="example")


def _packages_of(memory: Memory) -> set[str]:
    """Those that the change put in a manifest. If no example shows one, its title names it."""
    from engram_py.guard.facts.packages import declarations, is_manifest

    manifests = [path for path in memory.paths if is_manifest(path.lower())]
    added = [one.text for one in map(Example.parse, memory.against) if one.form == ADDED]
    added = [line for line in added if not re.match(_ASSIGNMENT, line)]
    names = [one.name for path in manifests for line in added for one in declarations(path, line)]
    if manifests and not names:
        names = re.findall(_BROUGHT_IN, memory.title)
    return {name_key(name.lower()) for name in names}


def _stems(text: str) -> set[str]:
    return set(map(stem, split_words(text)))


def _removed_by(subject: str) -> set[str]:
    from engram_py.guard.facts.sentences import proposals

    removed: set[str] = set()
    for proposal in proposals(subject):
        removed |= _stems(proposal.text) - _stems(proposal.brought_in)
    return removed
