"""Evidence from a memory's `against` and `fine` examples."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from engram_py.guard.evidence.intent import EDIT, Intent, with_lines
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.source import OUTRIGHT, Evidence
from engram_py.guard.evidence.vocabulary import split_words, stem, tokens
from engram_py.model.memory import Memory
from engram_py.model.triggers import ADDED, COMMAND, PROPOSAL, REMOVED, Example

# From this likeness an action is the example over again, and from the next it is much like it.
_SAME, _MUCH_LIKE = 0.9, 0.6
_HALF_LIKE = 0.5
_MOST_REMOVED = 200
_FORMS = {PROPOSAL: PROPOSAL, COMMAND: COMMAND, EDIT: ADDED}


def examples(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    against, fine = _parsed(profile.entry.memory)
    if not against:
        return
    yield from _by_words(intent, against, fine, rarity)
    yield from _by_line(_spellings(intent), _FORMS[intent.form], against, fine)
    if intent.edit:
        yield from _by_line(intent.edit.removed.split("\n")[:_MOST_REMOVED], REMOVED, against, fine)


def resembles_a_line(intent: Intent, memory: Memory) -> bool:
    """Whether a command, or a line that an edit adds or removes, is half like an example."""
    against, _ = _parsed(memory)
    removed = intent.edit.removed.split("\n")[:_MOST_REMOVED] if intent.edit else []
    sides = ((_FORMS[intent.form], _spellings(intent)), (REMOVED, removed))
    return any(
        _closest(line, form, against)[0] >= _HALF_LIKE for form, lines in sides for line in lines
    )


def less_what_is_fine(intent: Intent, memory: Memory) -> Intent | None:
    """Of an edit, the lines that no `fine` example covers. Any other is covered whole or not."""
    against, fine = _parsed(memory)
    if not fine:
        return intent

    def is_fine(line: str) -> bool:
        good, bad = (_closest(line, _FORMS[intent.form], among)[0] for among in (fine, against))
        return good >= max(bad, _MUCH_LIKE)

    covered = set(filter(is_fine, _spellings(intent)))
    if not covered:
        return intent
    left = [line for line in intent.lines if line not in covered]
    return with_lines(intent, left) if intent.edit and left else None


def _parsed(memory: Memory) -> tuple[list[Example], list[Example]]:
    return list(map(Example.parse, memory.against)), list(map(Example.parse, memory.fine))


def _spellings(intent: Intent) -> list[str]:
    return intent.step.spellings if intent.step else intent.lines


def _by_line(
    lines: list[str], form: str, against: list[Example], fine: list[Example]
) -> Iterator[Evidence]:
    """By tokens and pairs of tokens, among examples of the same form."""
    for line in lines:
        bad, example = _closest(line, form, against)
        good, _ = _closest(line, form, fine)
        if bad > good:
            subject = "what it removes" if form == REMOVED else "it"
            reason = f"{subject} is like the example {example}"
            yield Evidence("spelt like an example", (bad - good) * bad, reason, "example")
            if bad >= _SAME and set(split_words(example)) <= set(split_words(line)):
                yield Evidence(OUTRIGHT, reason=reason, basis="example")


def _by_words(
    intent: Intent, against: list[Example], fine: list[Example], rarity: Rarity
) -> Iterator[Evidence]:
    """By rare words, whatever the example's form."""
    said = {stem(word): word for line in intent.words for word in line}
    size = min(len(said), 12) if intent.form == EDIT else len(said)

    def likeness(example: Example) -> float:
        stems = _stems(example.text)
        shared = sum(rarity(said[root]) for root in stems & said.keys())
        return shared / max(1, len(stems) * size) ** 0.5 if shared else 0.0

    best = max(against, key=likeness, default=None)
    in_order = [word for line in intent.words for word in line]
    pairs = {(stem(a), stem(b)): (a, b) for a, b in pairwise(in_order)}
    for example in against:
        for pair in pairs.keys() & set(pairwise(map(stem, split_words(example.text)))):
            reason = f"it is like the example {example.text}"
            yield Evidence("word pair of an example", rarity(*pairs[pair]), reason, "example")
    if best:
        reason = f"it is like the example {best.text}"
        yield Evidence("worded like an example", likeness(best), reason, "example")
        telling = frozenset().union(*(_stems(example.text) for example in against))
        telling = telling.difference(*(_stems(example.text) for example in fine))
        weight = sum(rarity(said[root]) ** 2 for root in telling & said.keys())
        yield Evidence("words of the examples", weight**0.5, reason, "example")


def _closest(line: str, form: str, among: list[Example]) -> tuple[float, str]:
    marks = _marks(line)
    found = [
        (2 * len(marks & other) / (len(marks) + len(other)), part)
        for example in among
        if example.form == form
        for part in example.text.split("\n")
        if (other := _marks(part))
    ]
    return max(found, default=(0.0, ""))


@lru_cache(maxsize=2048)
def _marks(line: str) -> frozenset[object]:
    said = tokens(line.lower().rstrip(". "))
    return frozenset((*(token for token in said if token[-1].isalnum()), *pairwise(said)))


@lru_cache(maxsize=512)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, split_words(text)))
