"""The intent of a sentence that proposes something."""

from collections.abc import Sequence

from engram_py.guard.evidence import stances as sentences
from engram_py.guard.evidence.catalogue import products_among
from engram_py.guard.evidence.intent import SENTENCE, Intent
from engram_py.guard.evidence.thesaurus import related_words
from engram_py.guard.evidence.vocabulary import identifiers, split_words


def intent_of_sentence(clause: str, files: Sequence[str]) -> Intent:
    main = sentences.main_part(clause)
    mentioned = [
        token.strip("`'\",.;:()") for token in main.split() if "/" in token or "." in token[:-1]
    ]
    brought_in = sentences.brought_in(main)
    proper = [word.strip("`'\",.;:()") for word in brought_in.split()[1:] if not word.islower()]
    return Intent(
        SENTENCE,
        split_words(main),
        identifiers(main),
        context=split_words(clause[len(main) :]),
        paths=[*files, *mentioned],
        minor=sentences.stance(clause) == sentences.COSMETIC,
        leaving=frozenset(split_words(main)).difference(split_words(brought_in)),
        products=products_among(proper),
        related=related_words(split_words(main)),
    )
