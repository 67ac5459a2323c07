"""Asking a person about each of audit's findings, and running the remedy that they pick."""

from collections.abc import Sequence

import click

from engram_py.cli.common import Location, complain, say
from engram_py.model.errors import EngramError
from engram_py.model.remedy import BLANKS, Remedy
from engram_py.project import Project
from engram_py.review.report import Report


def walk(project: Project, report: Report) -> None:
    """Each answer takes effect at once, so that leaving halfway loses nothing."""
    asked = [finding for finding in report.findings if finding.remedies]
    still_open = set(report.findings)
    for number, finding in enumerate(asked, 1):
        if finding not in still_open:
            continue
        say(f"\n{number} of {len(asked)}: {finding.brief}")
        choice = _decide(project, finding.remedies)
        if choice == "q":
            break
        if choice != "s":
            still_open &= set(project.audit().findings)
    say()


def _decide(project: Project, remedies: Sequence[Remedy]) -> str:
    numbers = [str(number) for number in range(1, len(remedies) + 1)]
    for number, remedy in zip(numbers, remedies, strict=True):
        say(f"  [{number}] {remedy.shell}")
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
    commands = [_filled_in(words) for words in remedy.commands]
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    for name, *arguments in commands:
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


def _filled_in(words: Sequence[str]) -> list[str]:
    return [
        click.prompt(f"{flag} {word}") if word in BLANKS else word
        for flag, word in zip(["", *words], words, strict=False)
    ]
