"""An action broken into the things that it does, each in terms that a memory can be met by."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.guard import code, effects, programs, sentences
from engram_py.recall.guard.action import Action, Edit
from engram_py.recall.guard.steps import Step, steps_of
from engram_py.recall.guard.surroundings import surroundings
from engram_py.recall.guard.vocabulary import identifier_key, identifiers, split_words

# Words that meet by chance across a long edit mean nothing, so it is read a few lines at a time.
_LINES_TOGETHER = 12
_DILUTING = 0.3
_MOST_LINES = 600
_TEST_FILTERS = ("-k", "-t", "-R", "-run", "--tests", "--filter", "--grep")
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
    program: str = ""
    paths: Sequence[str] = ()
    # Tests, styling and the like, which need more before they are worth a warning.
    minor: bool = False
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


def understand(action: Action, repository: Repository) -> Understood:
    commands, text = [action.command], action.text
    if sentences.reads_as_command(text):
        commands, text = [*commands, text], ""
    proposals = (
        [c for c in sentences.clauses(text) if sentences.stance(c) != sentences.HARMLESS]
        if text
        else []
    )
    commands += [span for clause in proposals for span in clause.split("`")[1::2] if " " in span]
    cwd = action.cwd or repository.root
    steps = [step for command in commands if command for step in steps_of(command, cwd)]
    edits = [*action.edits, *(e for step in steps for e in effects.edits_made(step, repository))]
    if proposals or any(not effects.only_looks(s) for s in steps) or not (text or steps):
        edits += [Edit(path) for path in action.files]
    return Understood(steps, edits, proposals, action.files)


def intents_of(understood: Understood, repository: Repository) -> list[Intent]:
    found = [_of_sentence(clause, understood.files) for clause in understood.proposals]
    found += [_of_step(step) for step in understood.steps if not effects.only_looks(step)]
    for edit in understood.edits:
        found += _of_edit(edit, repository)
        if len(found) > _MOST_INTENTS:
            break
    return found[:_MOST_INTENTS]


def in_store(path: str) -> bool:
    return path.startswith(MEMORIES_DIR + "/")


def _of_sentence(clause: str, files: Sequence[str]) -> Intent:
    from engram_py.recall.guard.thesaurus import related_words

    main = sentences.main_part(clause)
    mentioned = [
        token.strip("`'\",.;:()") for token in main.split() if "/" in token or "." in token[:-1]
    ]
    return Intent(
        SENTENCE,
        split_words(main),
        identifiers(main),
        context=split_words(clause[len(main) :]),
        paths=[*files, *mentioned],
        minor=sentences.stance(clause) == sentences.COSMETIC,
        leaving=frozenset(split_words(main)).difference(split_words(sentences.brought_in(main))),
        related=related_words(split_words(main)),
    )


def _of_step(step: Step) -> Intent:
    # Where a command runs, or which file it reads, says less than its verbs and options.
    places = [w for w in step.arguments if "/" in w and " " not in w and not _is_address(w)]
    said = [
        word
        for word in step.arguments
        if word not in places or step.program in programs.PACKAGE_MANAGERS
    ]
    if step.program in ("git", "gh", "glab"):  # their long arguments are messages
        said = [word for word in said if " " not in word]
    runs_tests = any("test" in w or "spec" in w for w in (step.program, *step.operands[:2]))
    if runs_tests:  # which tests it picks is no more telling than what they are called
        picked = [word for before, word in pairwise(said) if before in _TEST_FILTERS]
        said = [word for word in said if word not in picked]
    text = " ".join([*step.settings, step.program, *said, step.fed])[:5000]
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
        packages=effects.packages_added(step),
        program=step.program,
        minor=runs_tests
        and not any(word.startswith("--") for word in [*said, *("--" for _ in step.settings)]),
    )


def _is_own(package: str, repository: Repository) -> bool:
    top = package.partition(".")[0].partition("/")[0]
    return top != package and any(os.path.isdir(repository.path(at + top)) for at in ("", "src/"))


def _is_address(word: str) -> bool:
    return word[:1].isdigit() or ("=" in word and not word.startswith("-"))


def _of_edit(edit: Edit, repository: Repository) -> Iterator[Intent]:
    path = edit.path
    if in_store(path) or (edit.deletes and effects.is_build_output(path)):
        return
    paths = [path] if path else []
    minor = code.is_test(path) or code.is_style(path)
    if edit.deletes:
        words = ["delete", *split_words(path.rpartition("/")[2])]
        yield Intent(EDIT, words, {}, paths=paths, minor=minor or code.is_prose(path))
        return
    if edit.added is None:
        yield Intent(EDIT, [], {}, paths=paths, minor=minor or code.is_prose(path))
        return
    if code.is_prose(path) or code.is_translation(path):
        yield Intent(EDIT, [], {}, paths=paths, minor=True)
        return
    lines = code.code_lines(edit.added[:200_000])[:_MOST_LINES]
    if code.is_test(path):
        # A test names whatever it tests; only what it brings in is its own doing.
        packages = code.packages_in(path, lines)
        yield Intent(EDIT, [], {}, packages=packages, paths=paths if lines else [], minor=True)
        return
    if not lines and code.code_lines(edit.removed[:200_000]):
        yield Intent(EDIT, [], {}, paths=paths, minor=minor)
    place = split_words(path.rpartition(".")[0] or path)
    dilution = min(1.0, _LINES_TOGETHER / max(1, len(lines))) ** _DILUTING
    around = surroundings(repository, edit)
    for start in range(0, len(lines), _LINES_TOGETHER):
        together = lines[start : start + _LINES_TOGETHER]
        text = "\n".join(map(code.without_messages, together))
        packages = [p for p in code.packages_in(path, together) if not _is_own(p, repository)]
        words, names = split_words(text), identifiers(text)
        yield Intent(EDIT, words, names, place, packages, "", paths, minor, dilution, around=around)
