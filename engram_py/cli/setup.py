"""`engram setup`."""

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, say_lines, warn
from engram_py.install.hosts import NAMES
from engram_py.install.setup_report import SetupReport
from engram_py.project import Project

_DONE = {"create": "Created", "update": "Updated", "delete": "Deleted"}


@click.command(epilog=f"Hosts: {NAMES}.")
@click.argument("hosts", nargs=-1, metavar="[HOST]...")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@click.option("--remove", is_flag=True, help="Undo it; for every host, if none is named.")
@json_option
@pass_project
def setup(
    project: Project, hosts: tuple[str, ...], dry_run: bool, remove: bool, as_json: bool
) -> None:
    """Give agent hosts the MCP server, hooks and skill.

    Without a HOST, those in use are detected. `generic` is for any host that is not listed.
    """
    report = project.setup(hosts, dry_run=dry_run, remove=remove)
    for warning in report.warnings:
        warn(warning)
    if as_json:
        emit_json(report.to_json())
        return
    if not report.changes:
        say("Nothing to remove." if remove else f"Already set up: {', '.join(report.hosts)}.")
    elif dry_run:
        say_lines(
            "".join(change.diff for change in report.changes).replace("\r\n", "\n").rstrip("\n")
        )
    else:
        _describe(report)
    if not dry_run:
        for step in report.next_steps:
            say_lines(f"Next, for {step}" if "\n" in step else f"Next, for {step}.")


def _describe(report: SetupReport) -> None:
    for change in report.changes:
        say(f"{_DONE[change.action]} {change.file_path}")
    if report.remove:
        say("Memories were kept.")
        return
    say(f"Set up {', '.join(report.hosts)}. Commit these files to share the setup.")
