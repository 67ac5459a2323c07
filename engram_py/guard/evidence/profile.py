"""A memory and a proposal in the terms by which they are compared, and what counts as evidence."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from engram_py.actions import programs
from engram_py.actions.sentences import Proposal, main_part
from engram_py.guard.evidence.rarity import Rarity
from engram_py.model.bans import Literal, distinctive, is_plain, literals_in
from engram_py.model.entry import Entry
from engram_py.model.sides import BANNED, SUBJECT, Span, spans
from engram_py.text.words import content_stems, spelling, split_words, stem

# What a proposal works on, other than the product's behaviour.
TEST, PROSE, LOOKS = "test", "prose", "looks"
_WORDS_FOR = {
    PROSE: """doc docs documentation readme changelog docstring guide runbook handbook glossary
        tutorial faq screenshot screenshots wiki diagram paragraph paragraphs notes typo wording""",
    TEST: "test tests spec specs fixture fixtures",
    LOOKS: """padding margin spacing colour color font icon tooltip placeholder caption heading
        border align logo favicon css styling indentation bold hover wider narrower bigger larger
        smaller centre center darker lighter unused""",
}

# These two kinds of evidence decide alone. Every other kind has a row in WEIGHTS.
OUTRIGHT, EXCUSED = "outright", "excused"


class Profile(NamedTuple):
    entry: Entry
    literals: list[Literal]
    # Words by stem and pairs of stems, each with its most forbidding side.
    words: dict[str, int]
    pairs: dict[tuple[str, str], int]
    # Stems that are not everyday words: of the title, and of each thing that is banned.
    title: set[str]
    bans: list[set[str]]


@lru_cache(maxsize=256)
def profile_of(entry: Entry) -> Profile:
    """Return the memory's words and literals. The result is cached, so do not modify it.

    Computed per query: doing it for every memory at sync would slow a rebuild.
    """
    memory = entry.memory
    profile = Profile(
        entry,
        literals=[],
        words={},
        pairs={},
        title=set(content_stems(memory.title)),
        bans=[],
    )
    # The most forbidding side comes last, and so overwrites the others.
    found = [span for span in spans(memory, entry.status) if span.text.strip()]
    found += [Span(topic, SUBJECT) for topic in memory.topics]
    for span in sorted(found, key=lambda span: -span.side):
        # Skip URLs, which all share the same words.
        words = [word for word in span.text.split() if "://" not in word]
        text = " ".join(words)
        # Most of any prose is plain lower-case words, which are neither code nor names.
        is_all_plain = is_plain(text.replace(" ", "").replace(",", ""))
        unqualified = words if is_all_plain else map(_unqualified, words)
        stems = list(map(stem, split_words(" ".join(unqualified))))
        profile.words.update(dict.fromkeys(stems, span.side))
        profile.pairs.update(dict.fromkeys(pairwise(stems), span.side))
        if not is_all_plain:
            profile.literals.extend(literals_in(span._replace(text=text)))
        if span.side == BANNED:
            profile.bans.extend(_bans(text))
    return profile._replace(literals=distinctive(profile.literals))


def _bans(text: str) -> list[set[str]]:
    items = text.replace(" or ", ",").replace(" and ", ",").split(",")
    return [set(stems) for item in items if (stems := content_stems(item))]


def _unqualified(word: str) -> str:
    """Strip the parts that `java.util.Optional` or `gpt-4o` would share with other names."""
    if word.isalpha():
        return word
    if "-" in word.lstrip("`-") and any(map(str.isdigit, word)) and word.lstrip("`")[0].isalpha():
        return ""
    *qualifiers, last = word.rstrip(".").split(".")
    return last if len(qualifiers) > 1 else word


class Intent(NamedTuple):
    text: str
    words: list[str]
    spelling: str
    # Words that say where or why, and not what.
    context: Sequence[str]
    # The words that have capitals.
    names: Sequence[str]
    paths: Sequence[str]
    # The words for what the proposal removes or replaces.
    leaving: frozenset[str]
    medium: str


def intent_of(proposal: Proposal, files: Sequence[str]) -> Intent:
    main = " ".join(map(main_part, proposal.clauses))
    words = split_words(main)
    named = [word.strip("`'\",.;:()") for word in proposal.brought_in.split()[1:]]
    return Intent(
        main,
        words,
        spelling(proposal.brought_in),
        context=[word for word in split_words(proposal.text) if word not in words],
        names=[word for word in named if word and not word.islower()],
        paths=[word for word in named if "/" in word or "." in word] + list(files),
        leaving=frozenset(words).difference(split_words(proposal.brought_in)),
        medium=next((m for m, cues in _WORDS_FOR.items() if programs.words(cues) & {*words}), ""),
    )


class Evidence(NamedTuple):
    kind: str
    strength: float = 1.0
    reason: str = ""
    basis: str = "words"


Source = Callable[[Intent, Profile, Rarity], Iterator[Evidence]]
