"""The things that an action does, each in the terms by which it can meet a memory."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engram_py.guard.evidence.vocabulary import spelling, split_words
from engram_py.guard.facts import effects, programs
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.gather import Facts, in_store
from engram_py.guard.facts.step import Step
from engram_py.model.triggers import COMMAND, PROPOSAL

EDIT = "edit"
FORMS = (PROPOSAL, COMMAND, EDIT)
# What an action works on, other than the product's behaviour.
TEST, COMMENT, PROSE, LOOKS = "test", "comment", "prose", "looks"
_WORDS_FOR = {
    PROSE: """doc docs documentation readme changelog docstring guide runbook handbook glossary
        tutorial faq screenshot screenshots wiki diagram paragraph paragraphs notes typo wording""",
    TEST: "test tests spec specs fixture fixtures",
    LOOKS: """padding margin spacing colour color font icon tooltip placeholder caption heading
        border align logo favicon css styling indentation bold hover wider narrower bigger larger
        smaller centre center darker lighter unused""",
}
_MOST_INTENTS, _MOST_LINES, _MOST_CHARACTERS = 200, 600, 5000
_MOST_OF_A_FILE = 1_000_000


class Intent(NamedTuple):
    form: str
    # Its text, which is one line unless it is an edit.
    lines: list[str]
    # Its words line by line, less those that only address a reader.
    words: list[list[str]]
    spelling: str
    # Words that say where, and not what.
    context: Sequence[str] = ()
    # Installed, imported or named.
    packages: Sequence[str] = ()
    paths: Sequence[str] = ()
    # Words for what it removes or replaces.
    leaving: frozenset[str] = frozenset()
    step: Step | None = None
    edit: Edit | None = None
    medium: str = ""


def intents_of(facts: Facts) -> list[Intent]:
    found = [*map(_of_step, facts.steps[:_MOST_INTENTS]), *_of_proposals(facts)]
    for edit in facts.edits[:_MOST_INTENTS]:
        found += () if in_store(edit.path) else _of_edit(edit, facts)
    return found[:_MOST_INTENTS]


def _of_step(step: Step) -> Intent:
    said = list(step.arguments)
    if step.program in ("git", "gh", "glab"):  # their long arguments are messages
        said = [word for word in said if " " not in word]
    elif step.program in programs.FILE_REMOVERS and all(
        map(effects.is_build_output, step.operands)
    ):
        return Intent(COMMAND, step.spellings[:1], [[]], spelling(step.spellings[0]), step=step)
    text = " ".join([*step.settings, step.program, *said, step.fed])[:_MOST_CHARACTERS]
    packages = effects.packages_added(step)
    # Where a command runs, or which file it reads, says less than its verbs and options.
    places = [] if packages else [w for w in said if "/" in w and " " not in w and "=" not in w]
    # Every install shares its program and verb with every other, and everyone runs git.
    idle = {step.program, *programs.ADDING} if packages else {"git", *places}
    words = split_words(" ".join(word for word in text.split() if word not in idle))
    undoes = step.program in programs.PACKAGE_MANAGERS and programs.REMOVING.intersection(said[:2])
    return Intent(
        COMMAND,
        [text],
        [words],
        spelling(text),
        context=split_words(" ".join(places)[:_MOST_CHARACTERS]),
        packages=packages,
        leaving=frozenset(words if undoes else ()),
        step=step,
        medium=TEST if not packages and _runs_tests(step) else "",
    )


def _runs_tests(step: Step) -> bool:
    return any("test" in word or "spec" in word for word in (step.program, *step.operands[:2]))


def _of_proposals(facts: Facts) -> Iterator[Intent]:
    for proposal in facts.proposals:
        from engram_py.guard.facts.sentences import main_part

        main = " ".join(map(main_part, proposal.clauses))
        words = split_words(main)
        named = [word.strip("`'\",.;:()") for word in proposal.brought_in.split()[1:]]
        yield Intent(
            PROPOSAL,
            [main],
            [words],
            spelling(proposal.brought_in),
            context=[word for word in split_words(proposal.text) if word not in words],
            packages=[word for word in named if word and not word.islower()],
            paths=[word for word in named if "/" in word or "." in word] + list(facts.files),
            leaving=frozenset(words).difference(split_words(proposal.brought_in)),
            medium=next(
                (m for m, cues in _WORDS_FOR.items() if programs.words(cues) & {*words}), ""
            ),
        )


def _of_edit(edit: Edit, facts: Facts) -> Iterator[Intent]:
    from engram_py.guard.facts import code

    lines = [line.strip()[:500] for line in (edit.added or "").split("\n")[:_MOST_LINES]]
    if code.is_prose(edit.path) or code.is_translation(edit.path):
        parts = {PROSE: lines}
    else:
        # Only the text around a line tells whether it stands within a comment.
        in_file = set(code.code_lines(edit.sides[1][:_MOST_OF_A_FILE]))
        alone = [(line, "".join(code.code_lines(line))) for line in lines if line]
        statements = [statement for _, statement in alone if statement in in_file]
        remarks = [line for line, statement in alone if line != statement or line not in in_file]
        parts = {TEST if code.is_test(edit.path) else "": statements}
        parts |= {COMMENT: remarks} if remarks else {}
    packages = [package.name for package in facts.packages if package.path == edit.path]
    place = split_words(edit.path.rpartition(".")[0] or edit.path)
    paths = [edit.path] if edit.path else []
    whole = Intent(EDIT, [], [], "", place, packages, paths, edit=edit)
    for medium, held in parts.items():
        yield with_lines(whole._replace(medium=medium), held)


def with_lines(intent: Intent, lines: list[str]) -> Intent:
    """The part of an edit that these of its lines make."""
    from engram_py.guard.facts.code import without_messages

    is_code = intent.medium in ("", TEST)
    said = list(map(without_messages, lines)) if is_code else lines
    text = "\n".join([*said, *_imported_names(said)])
    lowered = "\n".join(lines).lower() if is_code else ""
    return intent._replace(
        lines=lines,
        words=list(map(split_words, said)),
        spelling=spelling(text),
        packages=[name for name in intent.packages if name.rpartition(":")[2] in lowered],
    )


def _imported_names(lines: list[str]) -> Iterator[str]:
    """`from a import b` uses `a.b`."""
    for line in lines:
        module, _, names = line.removeprefix("from ").partition(" import ")
        if names and line.startswith("from "):
            yield from (f"{module}.{name.strip('( ')}" for name in names.split(","))
