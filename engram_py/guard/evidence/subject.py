"""What a memory is about: the words, names and identifiers by which an action can meet it."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.guard.evidence.vocabulary import (
    identifier_key,
    identifiers,
    is_everyday,
    split_words,
    stem,
)
from engram_py.model.memory import Memory
from engram_py.model.prose import sections

# How much a word counts, by where it stands.
TITLE, OPPOSED, TOPIC, OPENING, BODY, REMEDY = 1.0, 0.75, 0.6, 0.6, 0.45, 0.2
NAME = 0.75
_REACH = 50
_MOST_READ = 2000
# A long body shares words with anything.
_USUAL_BODY_WORDS = 65
_NEGATIONS = (
    " no ",
    " not ",
    " never ",
    "n't ",
    " without ",
    " avoid ",
    " instead of ",
    " rather than ",
    " turned down ",
    " ruled out ",
    " rejected ",
)
_PROHIBITION = (
    r"(?i)(?:\bno|\bnever|\bdon't|\bdo not|\bmust not|\bnot in|\bavoid) ((?:[^.;:]|[.:]\S|::)+)"
)
_REMEDIES = (
    "use ",
    "always ",
    "prefer ",
    "instead",
    "fix:",
    "back to ",
    "we use ",
    "we are on ",
    "keep ",
)
_REJECTED_LABELS = ("rejected", "what not to retry", "proposed", "tried")
_REASON_LABELS = ("why", "rationale", "reason", "context", "result", "consequences")
_REMEDY_LABELS = ("safe approach", "instead", "mitigation")
_MOVING = (" moving ", " switching ", " migrating ", " upgrading ", " porting ", " changing ")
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
    # In a failed "X for Y", the stems of Y: where it was tried, and not what.
    setting: set[str]
    # Names that the memory speaks against.
    turned_down: set[str]
    # The words that directly follow a "no" or a "never", and whether they say it whole.
    forbidden: dict[tuple[str, ...], bool]
    # Keys of identifiers written as a prefix, such as `PUBLIC_` or `tmp_*`.
    prefixes: set[str]
    # Its words as they are spelt.
    spelt: set[str]
    # Its text as spaced stems, for finding a whole command; remedies are left out.
    phrases: str


def subject_of(memory: Memory, needles: Collection[str] = ()) -> Subject:
    """Given `needles`, a sentence that holds none of them is not worth reading."""
    failed = memory.kind in ("attempt", "rejection") or memory.status == "rejected"
    passages = [(memory.title, TITLE), *_body_passages(memory, failed, needles)]
    passages += [(topic, TOPIC) for topic in memory.topics]
    passages += [(_last_name(path), BODY) for path in memory.paths[:10]]
    subject = Subject({}, {}, {}, {}, set(), set(), set(), {}, set(), set(), "")
    split = [(text, weight, split_words(text)) for text, weight in passages]
    dilution = min(1.0, _USUAL_BODY_WORDS / (1 + memory.body.count(" ", 0, _MOST_READ))) ** 0.5
    phrases = [
        " ".join(map(stem, split_words(c[8:]))) for c in memory.evidence if c[:8] == "command:"
    ]
    phrases = phrases if failed else []
    # Lightest first, so that each word ends with the weight of its best place.
    for text, weight, words in sorted(split, key=lambda passage: passage[1]):
        stems = [stem(word) for word in words]
        subject.spelt.update(words)
        diluted = weight if weight == TITLE else weight * dilution
        subject.words.update(dict.fromkeys(stems, diluted))
        subject.pairs.update(dict.fromkeys(pairwise(stems), diluted))
        subject.identifiers.update(dict.fromkeys(identifiers(text), weight))
        for name in _names(text, is_title=weight == TITLE):
            subject.names[name] = weight
            if weight == OPPOSED:
                subject.turned_down.add(name)
        if weight > REMEDY and "_" in text:
            prefixes = (
                t.rstrip("*") for t in text.split() if len(t) > 4 and t.endswith(("_", "_*"))
            )
            subject.prefixes.update(map(identifier_key, prefixes))
        if weight in (TITLE, OPPOSED) and not failed and memory.kind not in ("question", "risk"):
            subject.forbidden.update(_forbidden(text))
        if weight >= OPENING:
            phrases.append(" ".join(stems))
    for name, weight in subject.names.items():
        if weight > REMEDY and stem(name) in subject.words:
            subject.words[stem(name)] = max(subject.words[stem(name)], NAME * dilution)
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
    if failed:
        subject.setting.update(map(stem, split_words(memory.title.partition(" for ")[2])))
    for key in identifiers(memory.instead):
        # Doing it the safe way is no repeat, unless the title is about that very thing.
        if subject.identifiers.get(key, TITLE) < OPENING:
            del subject.identifiers[key]
    return subject._replace(phrases=f" {' | '.join(phrases)} ")


def _body_passages(
    memory: Memory, failed: bool, needles: Collection[str]
) -> list[tuple[str, float]]:
    passages: list[tuple[str, float]] = []
    opening = OPENING
    for label, text in sections(memory.body[:_MOST_READ]).items():
        for sentence in _sentences(text):
            spaced = f" {sentence.lower()} "
            usual, opening = opening, BODY
            if needles and not any(needle in spaced for needle in needles):
                continue
            if label in _REMEDY_LABELS or spaced.lstrip().startswith(_REMEDIES):
                weight = BODY if any(word in spaced for word in _NEGATIONS) else REMEDY
            elif label.startswith(_REASON_LABELS):
                weight = BODY  # a "never" in a reason describes, and forbids nothing
            elif label in _REJECTED_LABELS or (not failed and any(n in spaced for n in _NEGATIONS)):
                weight = OPPOSED
            else:
                weight = usual
            passages += [(part, weight) for part in _near(sentence, needles)]
    return passages


def _near(sentence: str, needles: Collection[str]) -> list[str]:
    """Of a very long sentence, only the stretches around the needles."""
    if len(sentence) < 4 * _REACH or not needles:
        return [sentence]
    lowered = sentence.lower()
    stretches: list[list[int]] = []
    for at in sorted(at for needle in needles if (at := lowered.find(needle)) >= 0):
        start, end = (
            sentence.rfind(" ", 0, max(0, at - _REACH)) + 1,
            sentence.find(" ", at + _REACH),
        )
        end = len(sentence) if end < 0 else end
        if stretches and start <= stretches[-1][1]:
            stretches[-1][1] = end
        else:
            stretches.append([start, end])
    return [sentence[start:end] for start, end in stretches]


def _sentences(text: str) -> list[str]:
    for end in (".", "!", "?", ";"):
        if end in text:
            text = text.replace(f"{end} ", f"{end}\0").replace(f"{end}\n", f"{end}\0")
    return text.replace("\n\n", "\0").replace("\n- ", "\0").replace("\n* ", "\0").split("\0")


def _last_name(path: str) -> str:
    return path.rstrip("/*").rpartition("/")[2].partition(".")[0].replace("_", " ").lower()


def _forbidden(sentence: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    negates = any(word in sentence.lower() for word in ("no", "never", "don't", "avoid"))
    for found in re.finditer(_PROHIBITION, sentence) if negates else ():
        describes = False
        for place, item in enumerate(re.split(r",| or | and | nor ", found[1])[:5]):
            head = re.split(r" (?:in|on|to|for|from|with|at|as|by|of|inside|into) ", item)[0]
            describes = describes or " including " in f" {item}"
            telling = [stem(word) for word in split_words(head) if not is_everyday(word)]
            # Further into the sentence, one word may belong to another clause.
            if len(telling) > (place > 0 and " " in head.strip()) and not describes:
                # "Never deleted" means little without what it is that is never deleted.
                yield tuple(telling[:2]), len(telling) > 1 or not head.strip().endswith("ed")


def _names(text: str, *, is_title: bool) -> list[str]:
    """Capitalised inside a sentence, or in backticks."""
    names: list[str] = []
    if text.islower() and "`" not in text and not any(map(str.isdigit, text)):
        return names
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
    elif lowered.startswith(_MOVING) and " to " in lowered:
        lowered = " " + lowered.partition(" to ")[2]
    # In "X for Y", Y is what the project has, and X is what was turned down.
    for preposition in ("for", "as", "in", "on", "to", "inside", "from", "instead of"):
        lowered = lowered.partition(f" {preposition} ")[0]
    tokens = (token.strip(".,;:!?()\"'`") for token in lowered.replace("/", " ").split())
    telling = (t for t in tokens if len(t) > 2 and split_words(t) and not is_everyday(t))
    return set(map(identifier_key, telling))
