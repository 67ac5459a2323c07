"""`engram audit`, and its walk through the remedies on a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from engram_py.cli.common import (
    Location,
    complain,
    emit_json,
    finish,
    json_option,
    on_terminal,
    open_project,
    say,
)
from engram_py.cli.reports import print_report
from engram_py.model.errors import EngramError
from engram_py.model.remedy import BLANKS, Remedy
from engram_py.project import Project
from engram_py.review.report import Report
from engram_py.text.lines import counted

if TYPE_CHECKING:
    from engram_py.review.fixing import Fixed

_HEALTHY = "The store is healthy."


@click.command()
@click.option("--fix", is_flag=True, help="Mend what needs no judgement, and commit nothing.")
@click.option("--dry-run", is_flag=True, help="With --fix: list the fixes, and change nothing.")
@json_option
def audit(fix: bool, dry_run: bool, as_json: bool) -> None:
    """Look for drift, duplicates and other decay. Exits 1 only on a secret.

    With --fix, paths follow renamed files, dead handoffs are closed, exact duplicates are folded
    and a saved briefing is refreshed. On a terminal it then asks about the rest.
    """
    if dry_run and not fix:
        raise click.UsageError("--dry-run goes with --fix")
    project = open_project()
    if not fix:
        print_report(project.audit(), as_json, _HEALTHY)
    fixed = project.fix(dry_run=dry_run)
    report = fixed.report
    if as_json:
        emit_json(fixed.to_json())
        finish(0 if report.ok else 1)
    _list_fixes(fixed)
    _list_commands(project, fixed)
    if report.findings and on_terminal() and not dry_run:
        walk(project, report)
        # The answers have changed the memories, and so a saved briefing.
        fixed = project.fix()
        report = fixed.report
        if fixed.fixes:
            _list_fixes(fixed)
    elif report.findings:
        say("\nThese need a judgement:")
    is_done = not fixed.for_a_person and not (dry_run and fixed.fixes)
    print_report(report, False, _HEALTHY if is_done else "Nothing else is wrong.")


def _list_fixes(fixed: "Fixed") -> None:
    for fix in fixed.fixes:
        say(fix.message)
    count = counted(len(fixed.fixes), "fix", "fixes")
    if not fixed.fixes:
        say("No fixes to make.")
    elif fixed.dry_run:
        say(f"Would make {count}. Nothing was changed.")
    else:
        say(f"Made {count}. Review with `git status` and `git diff`, then commit.")


def _list_commands(project: Project, fixed: "Fixed") -> None:
    for fix in fixed.for_a_person:
        say(f"\n{fix.message}. It is frozen, so a person runs, in {project.repository.root}:")
        for command in fix.commands:
            say(f"  {command}")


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
