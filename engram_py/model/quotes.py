"""Finding a memory's quote in its source, as it was or reworded."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engram_py.model.memory import Memory
from engram_py.model.rule_places import is_learned_rule

REWORDED, GONE = "reworded", "gone"
# Text that is struck out or commented out is not in force.
_WITHDRAWN = r"(?s)(?<!~)~~(?=[^\s~])[^~]{1,2000}~~(?!~)|<!--(?:(?!<!--|-->).)*+-->"
_BLOCK_START = r"\n\s*\n|\n(?=[ \t>]*+(?:[-*+#|]|\d+[.)]))"
# The share of a quote's letters that its rewording keeps, in words and in order.
_REWORDING = 0.5
_MOST_WORDS_COMPARED = 400


def follows_a_file(memory: Memory) -> bool:
    is_file = bool(memory.source) and not memory.source.startswith("commit:")
    return is_file and not memory.personal and (bool(memory.quote) or is_learned_rule(memory))


def quote_of(memory: Memory) -> str:
    """Return the quoted passage, or the text of a rule from engram 0.2, which has no `quote`."""
    return memory.quote or memory.body or memory.title


@lru_cache(maxsize=256)
def squeezed(text: str) -> str:
    """Strip whitespace, `>` markers and withdrawn text, so that rewrapping changes nothing."""
    return "".join(re.sub(r"(?m)^[ \t>]++", "", re.sub(_WITHDRAWN, "", text)).split())


def overlap(quote: str, other: str, squeezed_source: str) -> bool:
    """Whether most of the shorter quote is part of the other, in this source."""
    one, two = squeezed(quote), squeezed(other)
    starts = squeezed_source.find(one), squeezed_source.find(two)
    shared = min(starts[0] + len(one), starts[1] + len(two)) - max(starts)
    return min(starts) >= 0 and shared * 2 > min(len(one), len(two))


def is_quoted_in(memory: Memory, text: str) -> bool:
    if memory.quote:
        return squeezed(memory.quote) in squeezed(text)
    # That text was put together from a rule's lines, without some of their markup.
    said = "".join(_words(text))
    return all("".join(_words(line)) in said for line in quote_of(memory).split("\n"))


def state_in(memory: Memory, text: str, earlier: str) -> str:
    """Return '', REWORDED or GONE.

    A block already in the `earlier` version of the file is another rule, not a rewording.
    """
    if is_quoted_in(memory, text):
        return ""
    others = set(map(squeezed, _blocks(earlier))) if is_quoted_in(memory, earlier) else set()
    fresh = (block for block in _blocks(text) if squeezed(block) not in others)
    return REWORDED if any(likeness(quote_of(memory), b) >= _REWORDING for b in fresh) else GONE


def is_rewording(quote: str, of: str) -> bool:
    return max(likeness(quote, of), likeness(of, quote)) >= _REWORDING


def likeness(quote: str, passage: str) -> float:
    from difflib import SequenceMatcher

    ours, theirs = (_words(text)[:_MOST_WORDS_COMPARED] for text in (quote, passage))
    runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    kept = sum(len(word) for run in runs for word in ours[run.a : run.a + run.size])
    return kept / max(1, sum(map(len, ours)))


def _blocks(text: str) -> Iterator[str]:
    return filter(str.strip, re.split(_BLOCK_START, re.sub(_WITHDRAWN, "", text)))


def _words(text: str) -> list[str]:
    """Split into words. Each non-ASCII letter is a word, since some scripts use no spaces."""
    bare = re.sub(r"(?m)^[ \t]*+\d+[.)] ", "", re.sub(_WITHDRAWN, "", text))
    return re.findall(r"[a-z\d]+|[^\W_]", bare.lower())
