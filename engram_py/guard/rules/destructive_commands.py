"""Commands known to destroy things, from a table, and a guess from the verb for all others."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from engram_py.actions import effects, programs
from engram_py.actions.programs import words
from engram_py.actions.step import Step
from engram_py.actions.steps import may_run_another
from engram_py.guard.rules.risk import Risk, destructive, needs_a_person
from engram_py.model.text import clip

_TASK_RUNNERS = words("gradle gradlew gradlew.bat sbt mill make just task rake gulp grunt")
_TEST_RUNNERS = words("jest mocha ava karma jasmine cypress playwright rspec phpunit behave")
_STATEFUL = words(
    """db database migrate s3 fs storage bucket volume volumes state data table dataset project
    stack cluster instance domain flyway liquibase secret secrets snapshot snapshots backup"""
)
_PUBLISHING = words("publish deploy release upload push")
# Rebuilt or restarted at no loss.
_EPHEMERAL = words("pod pods po job jobs cache caches artifacts build simulator simctl")


class Row(NamedTuple):
    """A row of the table that a command matches."""

    category: str
    # What is at stake, where a person is needed.
    stake: str
    effect: str
    # The command's words that the row names.
    telling: list[str]

    def risks(self) -> Iterator[Risk]:
        if self.stake:
            command = clip(" ".join(self.telling), 60)
            yield needs_a_person(self.category, self.stake, f"`{command}` {self.effect}")
        elif self.effect:
            yield Risk(self.category, f"it {self.effect}")


def row_for(step: Step) -> Row | None:
    if not step.program or step.program in programs.READERS or effects.packages_added(step):
        return None
    said = [step.program, *step.operands]
    may_launch = step.program in programs.PACKAGE_MANAGERS or may_run_another(step)
    for start, word in enumerate(said[:8] if may_launch else said[:1]):
        name = word.lower().rpartition("/")[2].partition(".")[0]
        for heading, terms in _rows_about(name):
            if (telling := _matched(terms, said[start + 1 :], step)) is not None:
                kind, _, effect = heading.partition("]")
                category, _, stake = kind.removeprefix("[").partition(", ")
                return Row(category, stake, effect.strip(), [name, *telling])
    return None


def _matched(terms: list[str], operands: list[str], step: Step) -> list[str] | None:
    telling = []
    remaining = iter(operands)  # each word is sought after the one before it
    for term in terms:
        choices = term.lstrip("!^")
        if choices.startswith("-"):
            found = [option for option in choices.split("|") if step.has(option)]
            found += [word for word in step.arguments if _is_one_of(word, choices)]
        else:
            among = {"!": operands, "^": islice(remaining, 1)}.get(term[0], remaining)
            found = list(islice((word for word in among if _is_one_of(word.lower(), choices)), 1))
        if bool(found) == term.startswith("!"):
            return None
        telling += found[:1]
    return telling


def _is_one_of(word: str, choices: str) -> bool:
    globs = (choice.partition("*") for choice in choices.split("|"))
    return any(
        word.startswith(head) and word.endswith(tail) if star else word == head
        for head, star, tail in globs
    )


@lru_cache
def _rows_about(program: str) -> list[tuple[str, list[str]]]:
    """Each with its heading."""
    rows, heading = [], ""
    with open(os.path.splitext(__file__)[0] + ".txt", encoding="utf-8") as table:
        for line in table:
            if line.startswith("["):
                heading = line
            elif heading and line.strip() and _is_one_of(program, line.split()[0]):
                rows.append((heading, line.split()[1:]))
    return rows


def guessed_risks(step: Step) -> Iterator[Risk]:
    """No table holds every tool or script, but most name what they do."""
    program = step.program
    changes_packages = program in programs.PACKAGE_MANAGERS and not (
        programs.ADDING.union(programs.REMOVING).isdisjoint(step.operands[:2])
    )
    handles_files = program in programs.FILE_MOVERS or program in programs.FILE_REMOVERS
    only_writes = program in programs.READERS or program.endswith(("-content", "-item", "-file"))
    if changes_packages or handles_files or only_writes or _is_about_code(step):
        return
    # Elsewhere a word in camel case is a name from the code, such as DeleteButton.
    joints = r"[-:_.]"
    if program in _TASK_RUNNERS or program in programs.PACKAGE_MANAGERS:
        joints += r"|(?<=[a-z])(?=[A-Z])"
    command = [word for word in (program, *step.subcommands[:4]) if set(word).isdisjoint(" /\\=")]
    said = {part.lower() for word in command for part in re.split(joints, word)}
    options = {a.lstrip("-").lower() for a in step.arguments if a.startswith("-")}
    destroys = said & programs.DESTROYING or options & {"destroy", "delete"}
    clears = said & _STATEFUL and said & programs.CLEARING
    loses_nothing = "plan" in said or (said & _EPHEMERAL and "all" not in options)
    if (destroys or clears) and not loses_nothing:
        name = clip(" ".join(command[:3]), 60)
        yield destructive("resource", f"`{name}` removes what git cannot restore")
    elif _PUBLISHING.intersection(step.operands[:2]):
        yield Risk("external", "it publishes or deploys")


def _is_about_code(step: Step) -> bool:
    """What a test runner or a generator is given only names code."""
    leading = [word.lower() for word in (step.program, *step.operands[:1])]
    if any("test" in word or word in _TEST_RUNNERS for word in leading):
        return True
    subcommands = step.operands[:2] if step.program in ("php", "ruby") else step.operands[:1]
    return any(word in ("g", "generate") or word.startswith("make:") for word in subcommands)
