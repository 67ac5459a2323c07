"""Commands known to destroy things, from a table, and a guess from the verb for all others."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engram_py.guard.facts import effects, programs
from engram_py.guard.facts.programs import words
from engram_py.guard.facts.steps import Step
from engram_py.guard.rules.risk import Risk, destructive, irreversible
from engram_py.model.text import clip

_TASK_RUNNERS = words("gradle gradlew gradlew.bat sbt mill make just task rake gulp grunt")
_TEST_RUNNERS = words("jest mocha ava karma jasmine cypress playwright rspec phpunit behave")
# These start a tool that is named among their arguments.
_LAUNCHERS = words(
    """php python py node ruby bun deno npm pnpm yarn dotnet go cargo sail symfony ddev lando spring
    heroku railway doppler op docker podman"""
)
# These are destructive only with a word for something that holds state.
_CLEARING = words("rm remove reset clean clear prune fresh")
_STATEFUL = words(
    """db database migrate s3 fs storage bucket volume volumes state data table dataset project
    stack cluster instance domain flyway liquibase secret secrets snapshot snapshots backup"""
)
# Rebuilt or restarted at no loss.
_EPHEMERAL = words("pod pods po job jobs cache caches artifacts build simulator simctl")


class Row(NamedTuple):
    kind: str
    category: str
    effect: str
    pattern: list[str]

    def risk(self, step: Step) -> Risk:
        make = irreversible if self.category == "irreversible" else destructive
        terms = "|".join(self.pattern).lower().split("|")
        telling = [word for word in step.arguments if _is_one_of(word.lower(), terms)]
        return make(self.kind, f"`{clip(' '.join([step.program, *telling]), 60)}` {self.effect}")


def row_for(step: Step) -> Row | None:
    if not step.program or step.program in programs.READERS or effects.packages_added(step):
        return None
    said = [step.program, *(word.lower() for word in step.operands)]
    starts = range(min(len(said), 8)) if step.program in _LAUNCHERS else range(1)
    for start in starts:
        for row in _table().get(said[start].rpartition("/")[2].partition(".")[0], []):
            if _matches(row.pattern, said[start + 1 :], step):
                return row
    return None


def _matches(pattern: list[str], operands: list[str], step: Step) -> bool:
    # Each word is sought after the one before it.
    remaining = iter(operands)
    for term in pattern:
        choices = term.removeprefix("!").split("|")
        if choices[0].startswith("-"):
            found = step.has(*choices) or any(_is_one_of(a, choices) for a in step.arguments)
        else:
            found = any(_is_one_of(w, choices) for w in (operands if term[0] == "!" else remaining))
        if found == term.startswith("!"):
            return False
    return True


def _is_one_of(word: str, choices: list[str]) -> bool:
    return word in choices or any(c.endswith("*") and word.startswith(c[:-1]) for c in choices)


@cache
def _table() -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    with open(os.path.splitext(__file__)[0] + ".txt", encoding="utf-8") as file:
        for line in file:
            if line.startswith("["):
                heading, _, effect = line[1:].partition("]")
                kind, _, category = heading.partition(", ")
            elif line.strip() and not line.startswith("#"):
                names, *pattern = line.split()
                row = Row(kind, category, effect.strip(), pattern)
                for name in names.split("|"):
                    rows.setdefault(name, []).append(row)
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
    said = {part.lower() for word in _commanding(step) for part in re.split(joints, word)}
    options = {a.lstrip("-").lower() for a in step.arguments if a.startswith("-")}
    destroys = said & programs.DESTROYING or options & {"destroy", "delete"}
    clears = said & _STATEFUL and said & _CLEARING
    loses_nothing = "plan" in said or (said & _EPHEMERAL and "all" not in options)
    if (destroys or clears) and not loses_nothing:
        command = clip(" ".join(_commanding(step)[:3]), 60)
        yield destructive("resource", f"`{command}` removes what git cannot restore")


def _commanding(step: Step) -> list[str]:
    """The program and its subcommands, without paths, values and messages."""
    return [word for word in (step.program, *step.operands[:4]) if set(word).isdisjoint(" /\\=")]


def _is_about_code(step: Step) -> bool:
    """What a test runner or a generator is given only names code."""
    leading = [word.lower() for word in (step.program, *step.operands[:1])]
    if any("test" in word or word in _TEST_RUNNERS for word in leading):
        return True
    subcommands = step.operands[:2] if step.program in ("php", "ruby") else step.operands[:1]
    return any(word in ("g", "generate") or word.startswith("make:") for word in subcommands)
