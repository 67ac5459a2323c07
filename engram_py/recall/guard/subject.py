"""What a memory is about: the words, names and identifiers by which an action can meet it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.recall.guard.vocabulary import (
    identifier_key,
    identifiers,
    is_everyday,
    split_words,
    stem,
)

# How much a word counts, by where it stands.
TITLE, OPPOSED, TOPIC, OPENING, BODY, REMEDY = 1.0, 0.75, 0.6, 0.6, 0.45, 0.2
NAME = 0.75
_MOST_READ = 2000
# A long body shares words with anything.
_USUAL_BODY_WORDS = 50
_NEGATIONS = (" no ", " not ", " never ", "n't ", " without ", " avoid ", " instead of ")
_PROHIBITION = (
    r"(?i)(?:\bno|\bnever|\bdon't|\bdo not|\bmust not|\bnot in|\bavoid) ((?:[^.;:]|[.:]\S|::)+)"
)
_REMEDIES = ("use ", "always ", "prefer ", "instead", "back to ", "we use ", "we are on ", "keep ")
_REJECTED_LABELS = ("rejected", "what not to retry", "proposed", "tried")
_REASON_LABELS = ("why", "rationale", "reason", "context", "result", "consequences")
_REMEDY_LABELS = ("safe approach", "instead", "mitigation")
_TURNED_DOWN = (" over ", " instead of ", " rather than ", " not ", " never ", " no ")


class Subject(NamedTuple):
    # Each by stem or key, with its weight.
    words: dict[str, float]
    pairs: dict[tuple[str, str], float]
    identifiers: dict[str, float]
    # Products, packages and acronyms.
    names: dict[str, float]
    # The stems of the title that are not everyday words.
    heading: set[str]
    # Names that the memory speaks against.
    turned_down: set[str]
    # The words that directly follow a "no" or a "never".
    forbidden: set[tuple[str, ...]]
    # Keys of identifiers written as a prefix, such as `PUBLIC_` or `tmp_*`.
    prefixes: set[str]
    # Its words as they are spelt.
    spelt: set[str]
    # Its text as spaced stems, for finding a whole command; remedies are left out.
    phrases: str


def subject_of(memory: Memory) -> Subject:
    failed = memory.kind in ("attempt", "rejection") or memory.status == "rejected"
    passages = [(memory.title, TITLE), *_body_passages(memory, failed)]
    passages += [(topic, TOPIC) for topic in memory.topics]
    passages += [(_last_name(path), BODY) for path in memory.paths[:10]]
    subject = Subject({}, {}, {}, {}, set(), set(), set(), set(), set(), "")
    split = [(text, weight, split_words(text)) for text, weight in passages]
    dilution = min(1.0, _USUAL_BODY_WORDS / max(1, sum(len(words) for *_, words in split))) ** 0.5
    phrases = [
        " ".join(map(stem, split_words(c[8:]))) for c in memory.evidence if c[:8] == "command:"
    ]
    phrases = phrases if failed else []
    for text, weight, words in split:
        stems = [stem(word) for word in words]
        subject.spelt.update(words)
        diluted = weight if weight == TITLE else weight * dilution
        for root in stems:
            subject.words[root] = max(diluted, subject.words.get(root, 0))
        for pair in pairwise(stems):
            subject.pairs[pair] = max(diluted, subject.pairs.get(pair, 0))
        for key in identifiers(text):
            subject.identifiers[key] = max(weight, subject.identifiers.get(key, 0))
        for name in _names(text, is_title=weight == TITLE):
            subject.names[name] = max(weight, subject.names.get(name, 0))
            if weight > REMEDY and stem(name) in subject.words:
                subject.words[stem(name)] = max(subject.words[stem(name)], NAME * dilution)
            if weight == OPPOSED:
                subject.turned_down.add(name)
        if weight > REMEDY:
            prefixes = (
                t.rstrip("*") for t in text.split() if len(t) > 4 and t.endswith(("_", "_*"))
            )
            subject.prefixes.update(map(identifier_key, prefixes))
        if weight in (TITLE, OPPOSED) and not failed and memory.kind not in ("question", "risk"):
            subject.forbidden.update(_forbidden(text))
        if weight >= OPENING:
            phrases.append(" ".join(stems))
    first = memory.title.partition(" ")[0]
    if (
        first.islower()
        and first.isalpha()
        and not memory.body[:1].islower()
        and not is_everyday(first)
    ):
        subject.identifiers[first] = TITLE  # in such prose, only code starts with a small letter
    subject.heading.update(stem(word) for word in split[0][2] if not is_everyday(word))
    subject.turned_down.update(_turned_down(memory.title, failed))
    for key in identifiers(memory.instead):
        # Doing it the safe way is no repeat, unless the title is about that very thing.
        if subject.identifiers.get(key, TITLE) < OPENING:
            del subject.identifiers[key]
    return subject._replace(phrases=f" {' | '.join(phrases)} ")


def _body_passages(memory: Memory, failed: bool) -> list[tuple[str, float]]:
    passages: list[tuple[str, float]] = []
    for label, text in sections(memory.body[:_MOST_READ]).items():
        for sentence in re.split(r"(?<=[.!?;])\s+|\n\s*\n|\n[-*] ", text):
            spaced = f" {sentence.lower()} "
            if label in _REMEDY_LABELS or spaced.lstrip().startswith(_REMEDIES):
                weight = BODY if any(word in spaced for word in _NEGATIONS) else REMEDY
            elif label.startswith(_REASON_LABELS):
                weight = BODY  # a "never" in a reason describes, and forbids nothing
            elif label in _REJECTED_LABELS or (not failed and any(n in spaced for n in _NEGATIONS)):
                weight = OPPOSED
            else:
                weight = BODY if passages else OPENING
            passages.append((sentence, weight))
    return passages


def _last_name(path: str) -> str:
    return path.rstrip("/*").rpartition("/")[2].partition(".")[0].replace("_", " ").lower()


def _forbidden(sentence: str) -> Iterator[tuple[str, ...]]:
    for found in re.finditer(_PROHIBITION, sentence):
        for place, item in enumerate(re.split(r",| or | and | nor ", found[1])[:5]):
            head = re.split(r" (?:in|on|to|for|from|with|at|as|by|of|inside|into) ", item)[0]
            telling = [stem(word) for word in split_words(head) if not is_everyday(word)]
            # Further into the sentence, one word may belong to another clause.
            if len(telling) > (place > 0 and " " in head.strip()):
                yield tuple(telling[:2])


def _names(text: str, *, is_title: bool) -> list[str]:
    """Capitalised inside a sentence, or in backticks."""
    names = []
    for place, token in enumerate(text.split()):
        word = token.strip(".,;:!?()\"'`*").removesuffix("'s")
        marked = token.startswith("`") or not word[1:].islower()
        if len(word) > 2 - word.isupper() and (
            marked or (word[0].isupper() and (place or is_title))
        ):
            names += [identifier_key(part) for part in word.split("/") if part[:1].isalpha()]
    return [name for name in names if not is_everyday(name)]


def _turned_down(title: str, failed: bool) -> set[str]:
    lowered = f" {title.lower()}"
    if not failed:
        marker = next((marker for marker in _TURNED_DOWN if marker in lowered), None)
        lowered = lowered.partition(marker)[2] if marker else ""
    # In "X for Y", Y is what the project has, and X is what was turned down.
    for preposition in ("for", "as", "in", "on", "to", "inside", "from", "instead of"):
        lowered = lowered.partition(f" {preposition} ")[0]
    tokens = (token.strip(".,;:!?()\"'`") for token in lowered.replace("/", " ").split())
    telling = (t for t in tokens if len(t) > 2 and split_words(t) and not is_everyday(t))
    return set(map(identifier_key, telling))
