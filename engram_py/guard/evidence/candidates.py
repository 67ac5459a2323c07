"""The few memories that are worth weighing against an action."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from engram_py.cache.index import Filter, Index
from engram_py.guard.evidence.intent import EDIT, Intent
from engram_py.guard.evidence.products import products_in
from engram_py.guard.evidence.vocabulary import is_everyday, split_words
from engram_py.guard.facts.effects import only_looks
from engram_py.guard.facts.programs import RIVALS
from engram_py.model.entry import Entry
from engram_py.model.paths import lookup_keys
from engram_py.model.triggers import COMMAND, PROPOSAL

# A command has few words, and runs before every tool call.
_MOST_BY_WORDS = {COMMAND: 6, PROPOSAL: 10, EDIT: 25}
_MOST_BY_PATH, _MOST_TERMS, _MOST_REMOVED = 40, 400, 500
_COLUMN_WEIGHTS = (4, 2, 1, 1)
_WARNING_KINDS = ("decision", "constraint", "rejection", "attempt", "trap", "question", "risk")
_CONSIDERED = Filter(kinds=(*_WARNING_KINDS, "verification"), include_hidden=True)


def candidates(index: Index, intents: Sequence[Intent]) -> list[Entry]:
    rows = {*_by_path(index, intents), *_by_words(index, intents)}
    return list(index.at(rows).values()) if rows else []


def _by_path(index: Index, intents: Sequence[Intent]) -> list[int]:
    keys = {key for intent in intents for path in intent.paths for key in lookup_keys(path)}
    if not keys:
        return []
    placed = [anchor.row for anchor in index.anchors(["path"], keys)]
    return index.rows(_CONSIDERED._replace(rows=placed), _MOST_BY_PATH) if placed else []


def _by_words(index: Index, intents: Sequence[Intent]) -> list[int]:
    terms = dict.fromkeys(term for intent in intents for term in _terms(intent) if term.strip())
    phrases = ['"{}"'.format(term.replace('"', " ")) for term in islice(terms, _MOST_TERMS)]
    if not phrases:
        return []
    most = max(_MOST_BY_WORDS[intent.form] for intent in intents) + min(len(intents), 10)
    return index.best_matches(" OR ".join(phrases), _COLUMN_WEIGHTS, _CONSIDERED, most)


def _terms(intent: Intent) -> Iterator[str]:
    if step := intent.step:
        # A command can be made of everyday words alone, and still be the one that failed.
        yield from (f"{step.program} {word}" for word in step.arguments[:4] if " " not in word)
        if only_looks(step):
            return
        yield from (tool for group in RIVALS if step.program in group for tool in sorted(group))
    for product in products_in(intent):
        yield from (product.names[0], *product.sorts, *product.rivals)
    for name in (*intent.packages[:10], step.program if step else ""):
        for part in split_words(name):
            # A binding's name holds its product's.
            yield from (end for n in range(4, min(len(part), 12)) for end in (part[:n], part[-n:]))
    if intent.edit:
        yield from re.findall(r"\w+(?=\()", " ".join(intent.lines))
        yield from split_words(intent.edit.removed[:_MOST_REMOVED])
    for line in (*intent.words, intent.context):
        yield from (word for word in line if not is_everyday(word))
        yield from (f"{a} {b}" for a, b in pairwise(line) if is_everyday(a) and is_everyday(b))
