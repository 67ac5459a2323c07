"""Asking a person about each of audit's findings, and running the remedy that they pick."""

import re
import shlex
from contextlib import suppress

import click

from engram_py.cli.common import Location, complain, say
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.project import Project
from engram_py.review.report import Report

# A finding's hint gives its remedies, in backticks.
_REMEDY = re.compile(r"`(engram [^`]+)`")
_OFFERED = ("mark", "resolve", "edit", "freeze", "forget", "learn", "backtest")
# What a hint leaves for the person to fill in.
_BLANKS = ("WHY", "A,B", "CONDITION", "REF", "TEXT", "file:PATH:LINES", "edit:PATH")

Remedy = list[list[str]]


def walk(project: Project, report: Report) -> None:
    """Each answer takes effect at once, so that leaving halfway loses nothing."""
    asked = [finding for finding in report.findings if _remedies(finding)]
    still_open = set(report.findings)
    for number, finding in enumerate(asked, 1):
        if finding not in still_open:
            continue
        say(f"\n{number} of {len(asked)}: {finding.brief}")
        choice = _decide(project, _remedies(finding))
        if choice == "q":
            break
        if choice != "s":
            still_open &= set(project.audit().findings)
    say()


def _remedies(finding: Finding) -> list[Remedy]:
    """Each is one command, or several joined by `&&`. No shell ever sees them."""
    found = []
    for text in _REMEDY.findall(finding.hint):
        with suppress(ValueError):
            commands = [shlex.split(part) for part in re.split(r" && (?=engram )", text)]
            is_offered = all(words[1:2] and words[1] in _OFFERED for words in commands)
            # Without an argument it is only mentioned.
            if is_offered and all(words[2:] for words in commands):
                found.append(commands)
    if finding.code == "contradiction":
        # Its hint retires one side, and it may be the other that no longer holds.
        either = (
            [["engram", "mark", str(i), "superseded", "--reason", "WHY"]] for i in finding.ids
        )
        found += [remedy for remedy in either if remedy not in found]
    return found


def _decide(project: Project, remedies: list[Remedy]) -> str:
    numbers = [str(number) for number in range(1, len(remedies) + 1)]
    for number, remedy in zip(numbers, remedies, strict=True):
        say(f"  [{number}] {' && '.join(map(shlex.join, remedy))}")
    while True:
        choice: str = click.prompt(
            "A number, [s]kip or [q]uit",
            type=click.Choice([*numbers, "s", "q"], case_sensitive=False),
            default="s",
            show_choices=False,
        )
        if choice not in numbers or _carry_out(project, remedies[int(choice) - 1]):
            return choice


def _carry_out(project: Project, remedy: Remedy) -> bool:
    commands = [_filled_in(words) for words in remedy]
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    for _, name, *arguments in commands:
        command = root.command.get_command(root, name)
        assert command
        # A remedy's paths are from the root.
        at_root = Location(project.repository.root, None)
        try:
            command.main(arguments, f"engram {name}", standalone_mode=False, obj=at_root)
        except EngramError as error:
            complain(error.message, error.hint)
            return False
        except click.ClickException as error:
            complain(error.format_message(), f"See `engram {name} --help`.")
            return False
    return True


def _filled_in(words: list[str]) -> list[str]:
    return [
        click.prompt(f"{flag} {word}") if word in _BLANKS else word
        for flag, word in zip(["", *words], words, strict=False)
    ]
