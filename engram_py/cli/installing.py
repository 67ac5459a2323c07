"""`init`, `hook` and `doctor`."""

import click

from engram_py.cli.common import (
    emit_json,
    finish,
    json_option,
    open_project,
    pass_project,
    say,
    start_folder,
    warn,
)
from engram_py.install.git_hooks import HookReport
from engram_py.install.hook_command import EVENTS
from engram_py.model.text import counted
from engram_py.project import Project


@click.command()
@click.option("--no-hooks", is_flag=True, help="Leave git's hooks alone.")
@click.option("--no-git", is_flag=True, help="Use this folder, which is in no git repository.")
@json_option
def init(no_hooks: bool, no_git: bool, as_json: bool) -> None:
    """Create .agents/memories/, install git hooks and run the first sync."""
    project = Project.plain(start_folder()) if no_git else open_project()
    report = project.init(hooks=not no_hooks)
    if not as_json:
        for name in report.created:
            say(f"Created {name}")
        if report.hooks:
            _describe_installation(report.hooks)
    synced, importable = project.sync(embed=False), project.importable()
    learnable = project.learnable()
    for problem in synced.problems:
        warn(str(problem))
    if as_json:
        emit_json(
            report.to_json()
            | {"sync": synced.to_json(), "importable": [path for _, path in importable]}
            | {"learnable": learnable._asdict()}
        )
    else:
        say(str(synced))
        for system, path in importable:
            say(f"Found {system}; `engram import {path}` brings them in.")
        _say_what_is_next(*learnable)


def _say_what_is_next(files: int, rules: int, reverts: int) -> None:
    found = []
    if rules:
        found.append(f"{counted(rules, 'rule')} in {counted(files, 'file')}")
    if reverts:
        found.append(f"up to {counted(reverts, 'revert')}")
    if found:
        say(f"Found {', and '.join(found)}.")
        say("Next: `engram learn` drafts memories from what was found.")
    else:
        say('Next: record a decision with `engram new "TITLE" --body "WHY"`.')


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
        _describe_installation(report)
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


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the installation and say how to mend what is wrong."""
    diagnosis = open_project(warn_of_lapses=False).doctor()
    if as_json:
        emit_json(diagnosis.to_json())
    else:
        for name, seen in diagnosis.checks:
            say(f"{seen.status:<8} {name}: {seen.message}")
            if seen.hint:
                say(f"{'':<8} {seen.hint}")
        say(diagnosis.verdict)
    finish(diagnosis.exit_code)


def _describe_installation(report: HookReport) -> None:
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
