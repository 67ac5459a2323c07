"""`engram audit`."""

from typing import TYPE_CHECKING

import click

from engram_py.cli.common import emit_json, finish, json_option, on_terminal, open_project, say
from engram_py.cli.remedies import walk
from engram_py.cli.reports import print_report
from engram_py.model.text import counted
from engram_py.project import Project

if TYPE_CHECKING:
    from engram_py.review.fixes.run import Fixed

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
