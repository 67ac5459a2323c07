"""An action broken into the things that it does, each in terms that a memory can be met by."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.guard.evidence.catalogue import Product, products_among
from engram_py.guard.evidence.vocabulary import identifier_key, identifiers, split_words
from engram_py.guard.facts import effects, programs
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.steps import Step
from engram_py.model.memory import MEMORIES_DIR

_TEST_FILTERS = ("-k", "-t", "-R", "-run", "--tests", "--filter", "--grep")
_REPORTING = ("--verbose", "--quiet", "--cov", "--reporter", "--watch", "--nocapture")
_MOST_INTENTS = 200
COMMAND, EDIT, SENTENCE = "command", "edit", "sentence"


class Intent(NamedTuple):
    form: str
    words: list[str]
    identifiers: dict[str, str]
    # Words that say where, and not what: a file's path, or a sentence's purpose.
    context: Sequence[str] = ()
    # Installed, imported or depended on.
    packages: Sequence[str] = ()
    # Those of its packages, programs and names that the catalogue knows.
    products: Sequence[Product] = ()
    program: str = ""
    # A command as it was typed.
    typed: str = ""
    paths: Sequence[str] = ()
    # Tests, styling and the like, which need more before they are worth a warning.
    minor: bool = False
    is_test: bool = False
    # Below 1 for a part of a long edit, which has many chances to share words by accident.
    dilution: float = 1.0
    # Words for what a sentence removes or replaces.
    leaving: frozenset[str] = frozenset()
    # The code around an edit.
    around: str = ""
    # For words of a sentence, others that mean much the same.
    related: Mapping[str, Sequence[str]] = MappingProxyType({})


class Understood(NamedTuple):
    steps: list[Step]
    edits: list[Edit]
    # The clauses of the text that propose a change.
    proposals: list[str]
    files: Sequence[str]


def intents_of(understood: Understood, repository: Repository) -> list[Intent]:
    found = [_of_step(step) for step in understood.steps if not effects.only_looks(step)]
    for clause in understood.proposals:
        from engram_py.guard.evidence.sentence_intents import intent_of_sentence

        found.append(intent_of_sentence(clause, understood.files))
    for edit in understood.edits:
        from engram_py.guard.evidence.edit_intents import intents_of_edit

        found += intents_of_edit(edit, repository) if len(found) < _MOST_INTENTS else ()
    return found[:_MOST_INTENTS]


def in_store(path: str) -> bool:
    return path.startswith(MEMORIES_DIR + "/")


def _of_step(step: Step) -> Intent:
    # Where a command runs, or which file it reads, says less than its verbs and options.
    places = [w for w in step.arguments if "/" in w and " " not in w and not _is_address(w)]
    copies = not programs.COPYING.isdisjoint((step.program, *step.operands[:2]))
    said = [
        word
        for word in step.arguments
        if word not in places or step.program in programs.PACKAGE_MANAGERS or copies
    ]
    if step.program in ("git", "gh", "glab"):  # their long arguments are messages
        said = [word for word in said if " " not in word]
    packages = effects.packages_added(step)
    named = () if packages else (step.program, *step.operands[:2])
    runs_tests = any("test" in word or "spec" in word for word in named)
    if runs_tests:  # which tests it picks is no more telling than what they are called
        picked = [word for before, word in pairwise(said) if before in _TEST_FILTERS]
        said = [w for w in said if w not in picked and w.partition("=")[0] not in _TEST_FILTERS]
    # Every install shares its program and verb with every other.
    said = [w for w in said if w not in programs.ADDING] if packages else [step.program, *said]
    text = " ".join([*step.settings, *said, step.fed])[:5000]
    found = identifiers(text)
    options = [part for word in said[:40] for part in word.split("=") if part.startswith("-")]
    for word in (*step.operands[:3], *options):
        if word in said + options and len(word) > 3 and " " not in word:
            found.setdefault(identifier_key(word), word)
    return Intent(
        COMMAND,
        split_words(text),
        found,
        context=[] if runs_tests else split_words(" ".join(places)[:2000]),
        packages=packages,
        products=products_among(packages or [step.program]),
        program=step.program,
        typed=step.spellings[0],
        minor=runs_tests and not step.settings and not any(map(_changes_the_run, said)),
    )


def _changes_the_run(word: str) -> bool:
    """Short options mostly pick tests or shape output, apart from those for parallel runs."""
    is_long_option = word.startswith("--") and word != "--"
    return word.startswith(("-n", "-j")) or (is_long_option and not word.startswith(_REPORTING))


def _is_address(word: str) -> bool:
    return word[:1].isdigit() or ("=" in word and not word.startswith("-"))
