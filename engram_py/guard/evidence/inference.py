"""Finding the memories that bear on an action, without explicit rules."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Filter, Index
from engram_py.guard.evidence.catalogue import Product
from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.matching import BEARS, Bearing, bearing
from engram_py.guard.evidence.overlap import Rarity
from engram_py.guard.evidence.subject import subject_of
from engram_py.guard.evidence.vocabulary import is_everyday, needles_for, split_words
from engram_py.guard.facts.programs import RIVALS
from engram_py.model.entry import Entry
from engram_py.model.paths import lookup_keys

# A command has few words, and runs before every tool call.
_CANDIDATES, _CANDIDATES_FOR_A_COMMAND = 10, 6
_MOST_BY_PATH = 40
_MOST_NEEDLES = 40
_MOST_WORDS = 100
_COLUMN_WEIGHTS = (4, 2, 1, 1)
_WARNING_KINDS = ("decision", "constraint", "rejection", "attempt", "trap", "question", "risk")
_CONSIDERED = Filter(kinds=(*_WARNING_KINDS, "verification"), include_hidden=True)


def inferred(index: Index, intents: Sequence[Intent]) -> Iterator[tuple[Entry, Bearing]]:
    if not intents:
        return
    rarity = Rarity(index.size(), index.holders)
    needles = _needles(intents)
    for entry in index.at(_candidates(index, intents)).values():
        subject = subject_of(entry.memory, needles)
        found = [bearing(intent, entry, subject, rarity) for intent in intents]
        if bearing_on := [each for each in found if each.strength >= BEARS]:
            yield entry, max(bearing_on, key=lambda each: (each.by_content, each.strength))


def _needles(intents: Sequence[Intent]) -> set[str]:
    """Empty when there would be too many to save any time."""
    words = {
        word
        for i in intents
        for group in (i.words, i.context, *i.related.values())
        for word in group
    }
    if len(words) > _MOST_NEEDLES:
        return set()
    names = {
        part for i in intents for name in (*i.packages, i.program) for part in split_words(name)
    }
    written = {name.lower()[:7] for i in intents for name in i.identifiers.values()}
    endings = {name[-3:] for name in names if len(name) > 5}
    for product in (product for intent in intents for product in intent.products):
        written |= {name.removesuffix("y") for name in _known_as(product)}
    return needles_for(words | names) | written | endings | {name[:4] for name in names}


def _candidates(index: Index, intents: Sequence[Intent]) -> set[int]:
    keys = {key for intent in intents for path in intent.paths for key in lookup_keys(path)}
    by_path = [anchor.row for anchor in index.anchors(["path"], keys)] if keys else []
    rows = set(index.rows(_CONSIDERED._replace(rows=by_path), _MOST_BY_PATH) if by_path else ())
    names = [
        word for i in intents for name in (*i.packages, i.program) for word in split_words(name)
    ]
    names += [word for intent in intents if intent.program for word in intent.words[1:3]]
    said = [word for intent in intents for word in (*intent.words, *intent.context)]
    said += [key for intent in intents for key in intent.identifiers if key.isalnum()]
    said += [
        tool for i in intents for group in RIVALS if i.program in group for tool in sorted(group)
    ]
    said += [word for i in intents for others in i.related.values() for word in others]
    telling = [word for word in dict.fromkeys(names + said) if not is_everyday(word)]
    # A command can be made of everyday words alone, and still be the one that failed.
    phrases = [" ".join(intent.words[:3]) for intent in intents if intent.program]
    phrases += [name.replace('"', " ") for i in intents for name in i.identifiers.values()]
    terms = [
        f'"{text}"' for text in (*list(dict.fromkeys(phrases))[:30], *telling[:_MOST_WORDS]) if text
    ]
    if affixes := " OR ".join(
        f'"{a}"' for name in list(dict.fromkeys(names))[:10] for a in _affixes(name)
    ):
        terms.append(f"title: ({affixes})")
    known = [name for intent in intents for p in intent.products for name in _known_as(p)]
    terms += [f'"{name}"' for name in list(dict.fromkeys(known))[:_MOST_WORDS]]
    if terms:
        only_commands = all(intent.program for intent in intents)
        most = _CANDIDATES_FOR_A_COMMAND if only_commands else _CANDIDATES
        most += 2 * min(len(intents) - 1, 10)
        rows.update(index.best_matches(" OR ".join(terms), _COLUMN_WEIGHTS, _CONSIDERED, most))
    return rows


def _known_as(product: Product) -> list[str]:
    return [product.names[0], *product.sorts, *product.rivals]


def _affixes(name: str) -> list[str]:
    lengths = range(3, min(len(name) - 1, 12))
    return [name[:n] for n in lengths if n > 3] + [name[-n:] for n in lengths]
