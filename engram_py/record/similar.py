"""The memories nearest to a new one, and those that seem to say the same."""

from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.model.triggers import TRIGGER_TYPES, Trigger
from engram_py.recall.query import quoted, words_of
from engram_py.text.terms import STOP_WORDS

_MOST_SHOWN = 3
_CANDIDATES, _MOST_WORDS = 15, 32
_SAME_TITLE = 0.6
_SAME_TEXT = 0.7
_FEWEST_TEXT_WORDS = 8


class Neighbours(NamedTuple):
    similar: list[Entry]
    # The closest memories in force. Whether they agree is for a reader to judge.
    nearest: list[Entry]


def neighbours_of(index: Index, draft: Memory) -> Neighbours:
    if draft.kind in ("handoff", "change"):
        return Neighbours([], [])
    rows = list(dict.fromkeys([*_by_triggers(index, draft), *_by_words(index, draft)]))
    found = index.at(rows)
    others = [
        entry
        for entry in map(found.__getitem__, rows)
        if entry.id not in (*draft.supersedes, draft.id) and entry.kind not in ("handoff", "change")
    ]
    scored = sorted(((likeness(draft, e.memory), e) for e in others), key=lambda pair: -pair[0])
    similar = [entry for score, entry in scored if score >= 1]
    return Neighbours(similar[:_MOST_SHOWN], others[:_MOST_SHOWN])


def _by_words(index: Index, draft: Memory) -> list[int]:
    def terms(text: str) -> list[str]:
        words = dict.fromkeys(w for w in words_of(text.lower()) if w not in STOP_WORDS)
        return [quoted(word) for word in list(words)[:_MOST_WORDS]]

    # The title says what it is about, and the body mostly why, so the title's words count twice.
    said = terms(draft.title) + terms(f"{draft.title} {draft.instead} {draft.body[:2000]}")
    return (
        index.best_matches(" OR ".join(said), (3, 1, 1, 1), Filter(), _CANDIDATES) if said else []
    )


def _by_triggers(index: Index, draft: Memory) -> list[int]:
    """Return up to two rows: one whose trigger matches the draft, one that its triggers match."""
    said = set(words_of(f"{draft.title} {draft.instead} {draft.body[:2000]}".lower()))
    held = index.with_triggers(TRIGGER_TYPES, " ".join(said))
    named = [anchor for anchor in held if anchor.key and said.issuperset(anchor.key.split())]
    in_force = set(index.rows(Filter(rows=[anchor.row for anchor in named]))) if named else set()
    longest_first = sorted(named, key=lambda anchor: -len(anchor.key))
    rows = [anchor.row for anchor in longest_first if anchor.row in in_force][:1]
    clues = (Trigger.parse(written).clues for written in draft.triggers)
    if expression := " OR ".join(f"({' AND '.join(map(quoted, c))})" for c in clues if c):
        rows += index.best_matches(expression, (3, 1, 1, 0), Filter(), 1)
    return rows


def likeness(new: Memory, old: Memory) -> float:
    """1 or more when the titles mostly agree, or one text mostly contains the other."""
    titles = key_words(new.title), key_words(old.title)
    texts = [key_words(" ".join([m.title, *sections(m.body).values()])) for m in (new, old)]
    same_title = len(titles[0] & titles[1]) / max(1, len(titles[0] | titles[1]))
    smaller = max(_FEWEST_TEXT_WORDS, min(map(len, texts)))
    quotes_title = len(titles[1]) >= 3 and old.title in new.body
    return max(
        same_title / _SAME_TITLE, len(texts[0] & texts[1]) / smaller / _SAME_TEXT, quotes_title
    )


def key_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text.lower()) if word not in STOP_WORDS}
