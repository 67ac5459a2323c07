"""A proposal, in the terms by which it can meet a memory."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.actions import programs
from engram_py.actions.sentences import Proposal, main_part
from engram_py.model.words import spelling, split_words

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


class Intent(NamedTuple):
    text: str
    words: list[str]
    spelling: str
    # Words that say where or why, and not what.
    context: Sequence[str]
    # The words that have capitals.
    names: Sequence[str]
    paths: Sequence[str]
    # Words for what it removes or replaces.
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
