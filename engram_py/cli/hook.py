"""`engram hook`."""

import click

from engram_py.cli.common import (
    emit_json,
    finish,
    json_option,
    pass_project,
    say,
    warn,
)
from engram_py.install.git_hooks import HookReport
from engram_py.install.hook_command import EVENTS
from engram_py.project import Project


@click.group()
def hook() -> None:
    """Install or remove the git hooks that keep the cache warm."""


@hook.command()
@json_option
@pass_project
def install(project: Project, as_json: bool) -> None:
    """Install or repair the hooks. Where that is unsafe, print the lines to add and exit 1."""
    report = project.install_hooks()
    if as_json:
        emit_json(report.to_json())
    else:
        describe_installation(report)
    finish(0 if report.method else 1)


@hook.command()
@json_option
@pass_project
def uninstall(project: Project, as_json: bool) -> None:
    """Remove engram's hooks. Memories and other hooks stay."""
    report = project.uninstall_hooks()
    if as_json:
        emit_json(report.to_json())
        return
    for warning in report.warnings:
        warn(warning)
    for path in report.changed:
        say(f"Removed engram from {path}")
    if not report.changed:
        say("Nothing was removed.")


def describe_installation(report: HookReport) -> None:
    for warning in report.warnings:
        warn(warning)
    if report.method:
        place = "git's configuration" if report.method == "config" else "git's hooks folder"
        verb = "Installed" if report.changed else "Already installed"
        say(f"{verb} in {place}: {', '.join(EVENTS)}")
        return
    say("Hooks were not installed. engram works without them: they only warm the cache.")
    if report.manual:
        say("To add them yourself, have each hook run its line first, in sh:")
    for step in report.manual:
        say(f"  {step.path}")
        say(f"    {step.line}")
