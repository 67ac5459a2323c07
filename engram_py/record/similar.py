"""The memories nearest to a new one, and those that seem to say the same."""

from typing import NamedTuple

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.model.terms import STOP_WORDS
from engram_py.recall.query import quoted, words_of

_MOST_SHOWN = 3
_CANDIDATES, _MOST_WORDS = 15, 32
_SAME_TITLE = 0.6
_SAME_TEXT = 0.7
_FEWEST_TEXT_WORDS = 8


class Neighbours(NamedTuple):
    similar: list[Entry]
    # In force. Whether they agree is for a reader to judge.
    nearest: list[Entry]


def neighbours_of(index: Index, draft: Memory) -> Neighbours:
    if draft.kind in ("handoff", "change"):
        return Neighbours([], [])
    text = " ".join((draft.title, draft.instead, *draft.triggers, draft.body[:2000]))
    words = dict.fromkeys(word for word in words_of(text.lower()) if word not in STOP_WORDS)
    expression = " OR ".join(map(quoted, list(words)[:_MOST_WORDS]))
    rows = index.best_matches(expression, (4, 1, 1, 1), Filter(), _CANDIDATES) if words else []
    found = index.at(rows)
    others = [
        entry
        for entry in map(found.__getitem__, rows)
        if entry.id not in (*draft.supersedes, draft.id) and entry.kind not in ("handoff", "change")
    ]
    scored = sorted(((likeness(draft, e.memory), e) for e in others), key=lambda pair: -pair[0])
    similar = [entry for score, entry in scored if score >= 1]
    return Neighbours(similar[:_MOST_SHOWN], others[:_MOST_SHOWN])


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
