"""Sharp evidence that an intent meets a memory: a package, a name, an identifier, a command."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.guard.evidence.catalogue import Product
from engram_py.guard.evidence.intent import COMMAND, EDIT, SENTENCE, Intent
from engram_py.guard.evidence.overlap import Rarity
from engram_py.guard.evidence.subject import OPENING, OPPOSED, REMEDY, TITLE, Subject
from engram_py.guard.evidence.vocabulary import identifier_key, is_everyday, split_words, stem
from engram_py.guard.facts.programs import PACKAGE_MANAGERS, RIVALS
from engram_py.model.entry import Entry

# Strengths, where 1 is enough for a warning.
_DECISIVE = 1.25
_ENOUGH = 1.0
_STRONG = 0.85
_FAIR = 0.6
_SLIGHT = 0.4


class Clue(NamedTuple):
    strength: float
    reason: str


def clues(intent: Intent, entry: Entry, subject: Subject, rarity: Rarity) -> Iterator[Clue]:
    failed = entry.kind in ("attempt", "rejection") or entry.status in ("rejected", "superseded")
    yield from _packages(intent, subject, failed, rarity)
    for product in intent.products:
        yield from _product(intent, product, entry, subject, failed)
    yield from _names(intent, entry, subject, rarity)
    yield from _identifiers(intent, subject, rarity)
    yield from _prohibitions(intent, subject, rarity)
    if intent.form == COMMAND:
        yield from _quoted_command(intent, subject) if failed or entry.kind == "trap" else ()
        yield from () if failed else _rival_tool(intent, entry)


def _affixed(name: str, word: str) -> bool:
    """A product's tools and bindings take its name with a little before or after."""
    if len(name) < 4:
        return word == name or (len(name) == 3 and len(word) > 5 and word.endswith(name))
    return word.startswith(name) or word.endswith(name)


def _packages(intent: Intent, subject: Subject, failed: bool, rarity: Rarity) -> Iterator[Clue]:
    installs = intent.form == COMMAND
    for package in intent.packages:
        whole = identifier_key(package.lstrip("@"))
        parts = [part for part in split_words(package) if not is_everyday(part)]
        reason = f"it {'adds' if installs else 'brings in'} {package}"
        if failed and parts and stem(parts[-1]) in subject.heading:
            yield Clue((_ENOUGH if installs else _FAIR) * rarity(parts[-1]) ** 2, reason)
        for name in subject.turned_down | subject.names.keys() | subject.identifiers.keys():
            if name != whole and name not in parts and not any(_affixed(name, p) for p in parts):
                continue
            if name in subject.turned_down:
                yield Clue(_DECISIVE if name == whole or installs else _FAIR, reason)
            elif (subject.names.get(name) or subject.identifiers[name]) > REMEDY:
                strength = _SLIGHT if not failed else _ENOUGH if name == whole else _STRONG
                yield Clue(strength * (1 if installs else 0.5), reason)


def _product(
    intent: Intent, product: Product, entry: Entry, subject: Subject, failed: bool
) -> Iterator[Clue]:
    """The memory may know it by another name, by its sort, or only by a rival."""
    is_run = product.written == intent.program
    share = _FAIR if intent.form == EDIT else 1
    named = {key.replace(".", ""): weight for key, weight in subject.names.items()}
    turned_down = {key.replace(".", "") for key in subject.turned_down}
    own, said = set(map(identifier_key, product.names)), identifier_key(product.written)
    # Where both spell it alike, the other clues have weighed it.
    by_another_name = (own & turned_down & named.keys()) - (subject.turned_down & {said})
    if by_another_name and (not is_run or entry.kind == "rejection"):
        yield Clue(_DECISIVE * share, f"it involves {product.names[0]}")
    if is_run or own & (named.keys() | subject.spelt):
        return
    for rival in product.rivals:
        key = identifier_key(rival)
        if key in turned_down and key in named:
            yield Clue(_STRONG * share, f"{product.written} is much like {rival}")
        elif named.get(key) == TITLE and not failed and entry.kind in ("decision", "constraint"):
            yield Clue(_ENOUGH * share, f"{product.written} is a rival of {rival}")
    for sort in product.sorts:
        stems = [stem(word) for word in split_words(sort)]
        weights = [subject.pairs.get(pair, 0) for pair in pairwise(stems)]
        weight = min(weights) if weights else subject.words.get(stems[0], 0) if stems else 0
        if weight > REMEDY:
            strength = _ENOUGH if weight > OPENING else _FAIR
            yield Clue(strength * share, f"{product.written} counts as {sort}")


def _names(intent: Intent, entry: Entry, subject: Subject, rarity: Rarity) -> Iterator[Clue]:
    """Naming the very thing that was turned down."""
    said = {word: word for word in intent.words} | intent.identifiers
    is_all = len(subject.heading) == 1
    says_no_more = intent.form == SENTENCE and sum(not is_everyday(w) for w in intent.words) == 1
    # Everyone runs git, whatever was decided about something named after it.
    for name in subject.turned_down - {"git"}:
        if intent.program and _affixed(name, identifier_key(intent.program)):
            if entry.kind == "rejection" or is_all:
                yield Clue(_DECISIVE * rarity(name), f"it runs {intent.program}")
            elif intent.program not in PACKAGE_MANAGERS:
                yield Clue(_SLIGHT * rarity(name), f"it runs {intent.program}")
        elif is_all or subject.names.get(name, 0) >= OPPOSED:
            longer = (
                w for w in said if intent.form != SENTENCE and len(name) > 5 and w.startswith(name)
            )
            if word := said.get(name) or next(longer, None):
                strength = (
                    _DECISIVE
                    if is_all or says_no_more
                    else _STRONG
                    if entry.kind == "rejection"
                    else _SLIGHT
                )
                yield Clue(strength * rarity(name) ** 2, f"it involves {word}")


def _identifiers(intent: Intent, subject: Subject, rarity: Rarity) -> Iterator[Clue]:
    plain = {word: word for word in intent.words if subject.identifiers.get(word) == TITLE}
    for key, written in (({} if intent.form == SENTENCE else plain) | intent.identifiers).items():
        parts = split_words(written)
        if key == intent.program or (parts and subject.setting.issuperset(map(stem, parts))):
            continue
        # A name lives on within a longer one, as a setting does in an environment variable.
        endings = (
            w
            for k, w in subject.identifiers.items()
            if len(k) > 6 and k in key and not key.endswith(f".{k}")
        )
        weight = subject.identifiers.get(key) or max(endings, default=0)
        if not weight and len(parts) == 2:  # the memory spells it out as words
            weight = subject.pairs.get((stem(parts[0]), stem(parts[1])), 0) * _FAIR
        if key.startswith(tuple(subject.prefixes)):
            weight = TITLE
        if weight > REMEDY:
            distinct = max(_FAIR, rarity(*parts or [key]))
            yield Clue((_ENOUGH if weight >= OPENING else _SLIGHT) * distinct, f"it uses {written}")
        elif {key, f"{key}s"} & subject.spelt and (
            weight := subject.words.get(stem(key), 0)
        ) > REMEDY:
            # Code on one side, where the memory has it as a plain word.
            yield Clue(_STRONG * weight**0.5 * rarity(key) ** 4, f"it uses {written}")


def _prohibitions(intent: Intent, subject: Subject, rarity: Rarity) -> Iterator[Clue]:
    said = {stem(word): word for word in intent.words}
    for phrase, is_whole in subject.forbidden.items():
        if all(root in said for root in phrase):
            words = [said[root] for root in phrase]
            distinct = sum(map(rarity, words)) ** 0.5 * max(map(rarity, words))
            strength = (_STRONG if is_whole else _SLIGHT) * distinct
            yield Clue(strength, f"the memory rules out {' '.join(words)}")


def _rival_tool(intent: Intent, entry: Entry) -> Iterator[Clue]:
    rivals = next((group for group in RIVALS if intent.program in group), None)
    if rivals and entry.kind in ("decision", "constraint"):
        chosen = [word for word in split_words(entry.title)[:3] if word in rivals][:1]
        if chosen and chosen != [intent.program]:
            yield Clue(_ENOUGH, f"it runs {intent.program} where the project chose {chosen[0]}")


def _quoted_command(intent: Intent, subject: Subject) -> Iterator[Clue]:
    for length in range(min(len(intent.words), 6), 1, -1):
        is_whole = length == len(intent.words)
        opening = " ".join(map(stem, intent.words[:length]))
        if f" {opening} " in subject.phrases and (is_whole or length > 2):
            yield Clue(_DECISIVE if is_whole else _FAIR, "it runs the same command")
